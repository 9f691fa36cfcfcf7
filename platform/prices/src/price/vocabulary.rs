//! The words of prices in English, German, French, Spanish, Dutch and Italian.

/// Alternatives between bars, each a run of folded tokens between spaces.
pub(super) type Phrases = &'static str;

pub(super) const SEPARATOR: Phrases = ",|;|(|)|.|\n|*|!|:|and|und|et";
pub(super) const PREAMBLE: Phrases = "price|prices|priced|preis|prix|precio|prijs|prezzo|only|just|nur|fixed|\
    fixed price|fixed fee|flat|flat fee|flat rate|one - off|pauschal|pauschale|festpreis|forfait|vaste prijs|\
    precio fijo|prezzo fisso";

pub(super) const QUOTE: Phrases = "poa|por|p / o / a|tbc|tbd|tba|quote|quoted|quotation|quote required|\
    quotation required|by quote|by quotation|on quotation|quote only|get a quote|request a quote|request quote|\
    ask for a quote|call for a quote|call for quote|contact us for a quote|quote on request|custom quote|custom|\
    bespoke|on request|upon request|by request|on application|on enquiry|on consultation|by arrangement|\
    to be confirmed|to be agreed|ask|please ask|call|call us|please call|call for price|call for pricing|contact us|\
    contact for price|contact for pricing|contact us for pricing|enquire|please enquire|inquire|varies|variable|\
    negotiable|market price|auf anfrage|anfrage|aa|a anfrage|nach aufwand|nach vereinbarung|nach absprache|\
    nach angebot|tagespreis|vb|sur devis|devis|sur demande|nous consulter|nous contacter|selon devis|consultar|\
    a consultar|consultenos|bajo presupuesto|segun presupuesto|presupuesto|a convenir|bajo peticion|op aanvraag|\
    in overleg|offerte|op offerte|notk|dagprijs|nader te bepalen|su richiesta|a richiesta|su preventivo|preventivo|\
    da concordare|da definire|sob consulta|do uzgodnienia|wycena indywidualna|dohodou|договорная|по запросу";
pub(super) const FREE: Phrases = "free|free of charge|no charge|foc|complimentary|gratis|kostenlos|kostenfrei|\
    umsonst|gratuit|gratuite|offert|gratuito|gratuita|sin coste|sin costo|sin cargo|kosteloos|omaggio|bezpłatnie|bezpłatne|bezpłatna|zdarma|бесплатно";

pub(super) const FROM: Phrases = "from|starting at|starting from|starts at|starts from|start at|start from|ab|\
    a partir de|des|desde|vanaf|va|da|a partire da|a partir da|od|от|від|fran|fra|alk|alkaen|de la|mulai|\
    starting|start|starts|as low as|low as";
/// Words that open a range and mean nothing without its end.
pub(super) const BETWEEN: Phrases = "between|von|zwischen|de|entre|van|tussen|tra";
pub(super) const TO: Phrases = "-|- -|~|to|bis|a|hasta|tot|t / m|al";
pub(super) const AND: Phrases = "and|und|et|y|en|e";
pub(super) const UPWARDS: Phrases = "+|〜|~|onwards|onward|or more|and up|and over|and above|upwards|oder mehr|und mehr|ou plus|et plus|\
    o mas|of meer|en meer|o piu";
/// Words that only a writer of decimal commas uses.
pub(super) const CONTINENTAL: Phrases = "ab|pro|bis|von|zzgl|inkl|netto|brutto|partir|des|par|ht|ttc|desde|por|vanaf|\
    tot|btw|da|partire|iva";

pub(super) const PER: Phrases = "/|/ per|per|p /|a|an|each|for|for each|for a|every|pro|je|fur|die|par|pour|le|la|l'|les|\
    a l'|a la|au|por|por cada|cada|el|al|all'|alla|voor";
pub(super) const LOOSE_PER: Phrases = "for|fur|pour|voor|les|au";
pub(super) const AND_PER: Phrases = "/|per|pro|par|por|al";
pub(super) const OF: Phrases = "of|de|van|da|di|a|mit|zu";
/// Words that qualify a price, so are never part of its unit.
pub(super) const QUALIFIER: Phrases = "approx|approximately|about|ca|circa|extra|plus|or|oder|ou|o|max|maximum|off|\
    after|before|if|when|with|without|first|additional|thereafter|then|depending|deposit|discount|over|under|up|less|\
    more|at|on|in|for|to|not|no|each|per|pro|par|por|al|request|anfrage|poa|tbc|members|ex|inc|incl|excl";

pub(super) const MINIMUM: Phrases = "minimum|min|minimum of|at least|minimum order|min order|minimum order of|\
    minimum quantity|min quantity|min qty|minimum order quantity|minimum booking|moq|mindestens|mind|mindestmenge|\
    mindestabnahme|mindestbestellmenge|minimum de|au moins|minimo|minimo de|minimo di|pedido minimo|minimaal|\
    minimale afname|almeno|ordine minimo";
pub(super) const MINIMUM_CHARGE: Phrases = "minimum charge|min charge|minimum charge of|minimum fee|min fee|\
    minimum spend|min spend|minimum order value|mindestpreis|mindestbetrag|mindestbestellwert|mindestauftragswert|\
    minimum de facturation|montant minimum|importe minimo|cargo minimo|minimumbedrag|minimumtarief|importo minimo";
pub(super) const COSTS: Phrases = ":|=|@|at|je";
pub(super) const FOR: Phrases = "for|for orders of|on|fur|bei|pour|para|voor|bij";

/// Words that open a cost which comes on top.
pub(super) const ADDED: Phrases = "+|( +|, +|plus|( plus|, plus|add|extra|additional|supplement|surcharge|zzgl|zuzuglich|\
    aufpreis|en sus|en plus|suplemento|toeslag|supplemento|excl|excluding|( excl|( excluding";
pub(super) const ALTERNATIVE: Phrases = "/|or|oder|ou|o|of|oppure";
/// Words of a price whose first units cost more or less than the rest.
pub(super) const STEPPED: Phrases =
    "first|1 st|then|thereafter|erste|ersten|danach|premiere|puis|primera|eerste|daarna|prima";
pub(super) const APPROXIMATE: Phrases = "approx|approximately|about|around|roughly|ca|circa|etwa|environ|aprox|ongeveer|\
    ~|ono|max|maximum|negotiable|vb";
pub(super) const CEILING: Phrases = "up to|upto|max|maximum|under|bis|bis zu|jusqu' a|hasta|tot|fino a|do|до";
/// Words that make an amount something other than what a thing costs.
pub(super) const REDUCTION: Phrases = "off|discount|save|saving|less|deposit|rabatt|nachlass|anzahlung|kaution|remise|\
    reduction|acompte|caution|descuento|fianza|korting|aanbetaling|borg|sconto|caparra";
/// Words that say how a price comes about, without giving one.
pub(super) const NO_AMOUNT: Phrases = "half price|half - price|double|time and a half|hourly rate|day rate|daily rate|\
    at cost|cost price|included|consultation|quote|quoted|quotation|on request|depends|depending|dependent|varies|vary|\
    halber preis|inklusive|inbegriffen|anfrage|aufwand|absprache|vereinbarung|moitie prix|inclus|devis|mitad de precio|\
    incluido|presupuesto|halve prijs|inbegrepen|aanvraag|overleg|meta prezzo|incluso|preventivo";

pub(super) const SALE: Phrases = "sale|sale price|on sale|on sale at|now|now only|offer|special offer|angebot|aktion|\
    aktionspreis|sonderpreis|jetzt|promo|promotion|solde|oferta|ahora|aanbieding|actie|nu|offerta";
pub(super) const WAS: Phrases =
    "was|normally|usually|regular|regularly|statt|vorher|au lieu de|antes|invece di|anziche";
pub(super) const STARTING: Phrases = "from|starts|starting|ab|vom|von|du|a partir du|desde|del|desde el|van|vanaf|dal";
pub(super) const UNTIL: Phrases =
    "until|till|to|-|ends|through|bis|bis zum|au|jusqu' au|hasta|hasta el|al|tot|t / m|tot en met|fino al";

pub(super) const TAX: Phrases = "vat|tax|taxes|sales tax|gst|hst|mwst|ust|mehrwertsteuer|umsatzsteuer|steuer|tva|\
    taxe|iva|impuestos|btw|tasse";
pub(super) const WITH: Phrases = "inc|incl|including|includes|include|inclusive|inclusive of|with|inkl|inklusive|\
    einschliesslich|enthalten|mit|avec|con|incluye|incluyen|inclusief|met";
pub(super) const WITHOUT: Phrases = "+|plus|ex|exc|excl|excluding|excludes|exclude|exclusive|exclusive of|before|\
    without|subject to|not including|do not include|does not include|zzgl|zuzuglich|exkl|exklusive|ohne|hors|sans|mas|sin|\
    no incluye|no incluyen|exclusief|zonder|piu|senza|oltre";
pub(super) const STATUTORY: Phrases = "der|die|gesetzl|gesetzlicher|gesetzlichen|gesetzliche|ges|el|la";
pub(super) const INCLUDED: Phrases = "included|is included|inc|incl|inclusive|inkl|inklusive|enthalten|comprise|\
    comprises|incluse|incluido|incluidos|inbegrepen|inclusa|incluso|compresa";
pub(super) const EXCLUDED: Phrases = "excluded|excl|exclusive|extra|not included|is not included|nicht enthalten|\
    en sus|non comprise|non incluse|no incluido|no incluidos|aparte|esclusa|escluso|escluse|non inclusa|\
    niet inbegrepen";
pub(super) const GROSS: Phrases = "ttc|tvac|brutto|bruto|gross";
pub(super) const NET: Phrases = "ht|htva|netto|neto|net";
