//! What mail programs write, in English, German, French, Spanish, Dutch and Italian.

use std::sync::LazyLock;

use regex::Regex;

/// No program writes a longer line of its own, so longer ones are not worth matching.
pub const LONGEST: usize = 400;

pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

/// "On 4 March 2031, at 10:00, Ann wrote:". The time, year or address tells it from a person's own sentence.
pub fn is_attribution(line: &str) -> bool {
    static SHAPE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?x)^( On\ .+\ wrote | Am\ .+\ schrieb.* | Le\ .+\ a\ écrit | El\ .+\ escribió
                   | Op\ .+\ (schreef.*|geschreven) | Il\ .+\ ha\ scritto )\ ?:$",
        )
    });
    static DETAIL: LazyLock<Regex> = LazyLock::new(|| pattern("[0-9]:[0-9]{2}|20[0-9]{2}|@"));
    SHAPE.is_match(line) && DETAIL.is_match(line)
}

/// The forms that start with the name or the date: "Ann <ann@example.com> schrieb am 4. März 2031:".
pub fn is_bare_attribution(line: &str) -> bool {
    static SHAPE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?x) @[^\ ]+\ (wrote|a\ écrit|escribió|ha\ scritto)\ ?:$
                 | \ (schrieb\ am|schreef\ op|wrote\ on)\ .*20[0-9]{2}.*:$
                 | ^20[0-9]{2}-[0-9]{2}-[0-9]{2}\ .*@.*:$",
        )
    });
    SHAPE.is_match(line)
}

/// "From: Ann", which opens a copy of a mail's header.
pub fn is_from_field(line: &str) -> bool {
    static SHAPE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\*?(From|Von|De|Van|Da) ?:"));
    SHAPE.is_match(line)
}

pub fn is_other_field(line: &str) -> bool {
    static SHAPE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?xi)^\*?( sent|date|to|cc|subject|reply-to | gesendet|datum|an|betreff|antwort\ an
                       | envoyé(\ le)?|à|pour|objet|sujet | enviado(\ el)?|fecha|para|asunto
                       | verzonden|aan|onderwerp | inviato|data|a|oggetto )\ ?:",
        )
    });
    SHAPE.is_match(line)
}

/// A line of dashes or underscores, perhaps around "Original Message".
pub fn is_rule(line: &str) -> bool {
    static SHAPE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^([-_]{8,}|-{2,} ?[^-]{5,40}-{2,})$"));
    SHAPE.is_match(line)
}

/// "Sent from my iPhone", but not "Sent from my warehouse today".
pub fn is_advert(line: &str) -> bool {
    static SHAPE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?xi)^(?:
                ( sent\ (from|with|via) | get | von\ meinem | gesendet\ (von|mit) | envoyé\ (de|depuis|à\ partir\ de)
                | obtenir | télécharge[rz] | enviado\ desde | obtener | (verstuurd|verzonden)\ (vanaf|vanuit|met)
                | inviato\ da | ottieni | scarica )
                \ ((my|the|meinem|mon|mi|mijn)\ )? (smartphone\ )?
                ( i(phone|pad) | android | (samsung|galaxy|huawei|xiaomi|pixel|blackberry)(\ (galaxy|[a-z]?[0-9]+))*
                | (outlook|mail|courrier|correo|posta|yahoo\ mail|gmail)\ (for|für|pour|para|voor|per|on)
                  \ (ios|android|iphone|ipad|mac|windows(\ 1[01])?)
                | outlook | proton\ mail(\ secure\ email)? | mobile | phone )
                ([\ -](smartphone|phone|mobile|tablet|device))? (\ gesendet)?
              | outlook\ (für|voor)\ (ios|android)\ (beziehen|herunterladen|downloaden)
            ) \.? \ ?(<http[^>]*>)? $",
        )
    });
    line.len() <= 2 * LONGEST && SHAPE.is_match(line.trim())
}

/// "See my answers below": the person wrote inside the history.
pub fn points_below(line: &str) -> bool {
    static SHAPE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?xi) (see|answer|repl(y|ie)|respon[sd]|comment|notes)[a-z]*\ ([a-z]+\ ){0,3}(below|in-?line)
              | (answer|repl(y|ie)|respon[sd]|comment|notes|below)[a-z,]*\ ([a-z]+\ ){0,3}in\ (red|blue|green|bold|cap)
              | (siehe|antwort|kommentar|anmerkung)[a-z]*\ ([^\ ]+\ ){0,3}(unten|im\ text|in\ rot)
              | (voir|réponse|commentaire)s?\ ([^\ ]+\ ){0,3}(ci-dessous|plus\ bas|en\ rouge|dans\ le\ texte)
              | (ver|respuesta|respondo|comentario)s?\ ([^\ ]+\ ){0,3}(abajo|en\ rojo|entre\ líneas)
              | (zie|antwoord|reactie)[a-z]*\ ([^\ ]+\ ){0,3}((hier)?onder|in\ het\ rood)
              | (vedi|rispost[ae]|rispondo|commenti)\ ([^\ ]+\ ){0,3}(sotto|di\ seguito|in\ rosso)",
        )
    });
    SHAPE.is_match(line)
}

/// What stands in a plain part where the HTML has an image.
pub static IMAGE_PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| pattern(r"\[(cid:|image: )[^\]\n]*\]"));
pub static LINK_TARGET: LazyLock<Regex> = LazyLock::new(|| pattern(r"<https?://[^<>]*>"));
