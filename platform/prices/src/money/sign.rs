//! The signs and words that stand for currencies, and how their users write numbers.

use super::{Currency, DecimalMark};

const DOLLARS: &str = "USD CAD AUD NZD SGD HKD MXN ARS CLP COP TWD BRL UYU DOP JMD TTD BBD BSD BZD BMD KYD XCD FJD NAD";

/// Lower-case signs, the currencies that use them, and whether the first is meant when the supplier has none of them.
const SIGNS: &[(&[&str], &str, bool)] = &[
    (&["£", "pound", "pounds", "sterling", "quid"], "GBP", true),
    (&["€", "euro", "euros"], "EUR", true),
    (&["$", "dollar", "dollars", "bucks"], DOLLARS, true),
    (&["us$", "u$s"], "USD", true),
    (&["c$", "ca$", "can$"], "CAD", true),
    (&["a$", "au$"], "AUD", true),
    (&["nz$"], "NZD", true),
    (&["s$", "sg$"], "SGD", true),
    (&["hk$"], "HKD", true),
    (&["mx$"], "MXN", true),
    (&["nt$"], "TWD", true),
    (&["r$"], "BRL", true),
    (&["¥", "￥"], "JPY CNY", true),
    (&["円", "yen"], "JPY", true),
    (&["元", "yuan", "rmb"], "CNY", true),
    (&["₹"], "INR", true),
    (&["₩", "원"], "KRW", true),
    (&["₺"], "TRY", true),
    (&["₪"], "ILS", true),
    (&["₦"], "NGN", true),
    (&["₱"], "PHP", true),
    (&["฿"], "THB", true),
    (&["₫"], "VND", true),
    (&["₴", "грн"], "UAH", true),
    (&["₽", "руб", "рублей"], "RUB", true),
    (&["zł"], "PLN", true),
    (&["kč"], "CZK", true),
    (&["sfr", "franken"], "CHF", true),
    (&["fr", "franc", "francs"], "CHF XOF XAF XPF", false),
    (&["kr"], "SEK NOK DKK ISK", false),
    (&["rs"], "INR PKR LKR NPR MUR", false),
    (&["peso", "pesos"], "MXN ARS CLP COP UYU DOP PHP", false),
    (&["r"], "ZAR", false),
    (&["rm"], "MYR", false),
    (&["rp"], "IDR", false),
    (&["ft"], "HUF", false),
    (&["lei"], "RON", false),
    (&["р"], "RUB BYN", false),
    (&["p"], "PHP BWP", false),
    (&["n"], "NGN", false),
    (&["zl"], "PLN", false),
    (&["tl"], "TRY", false),
    (&["din", "дин"], "RSD", false),
    (&["лв"], "BGN", false),
    (&["tk", "৳"], "BDT", false),
    (&["dh", "dhs"], "AED MAD", false),
    (&["đ"], "VND", false),
    (&["baht", "บาท"], "THB", false),
    (&["kd"], "KWD", false),
    (&["ksh"], "KES", false),
];

/// Codes that are no word in any language we read, unlike `cup`, `pen` or `all`.
const CODES_IN_ANY_CASE: &str = "GBP EUR USD CHF JPY CAD AUD NZD SEK NOK DKK PLN CZK INR KWD";

const POINT_USERS: &str =
    "GBP USD AUD NZD SGD HKD INR JPY CNY KRW TWD MXN CHF ILS MYR PHP THB NGN KES PKR AED SAR QAR KWD BHD OMR JOD";

fn lists(codes: &str, currency: Currency) -> bool {
    codes.split(' ').any(|code| code == currency.code())
}

impl Currency {
    /// The currency that a sign, word or code means to a supplier who trades in `usual`.
    pub fn from_sign(sign: &str, usual: Self) -> Option<Self> {
        if sign.len() > 12 {
            return None;
        }
        let lower = sign.to_lowercase();
        if let Some((_, users, first_by_default)) = SIGNS.iter().find(|(signs, ..)| signs.contains(&lower.as_str())) {
            return if lists(users, usual) {
                Some(usual)
            } else {
                first_by_default.then(|| users[..3].parse().ok())?
            };
        }
        let currency: Self = (sign.len() == 3).then(|| sign.parse().ok())??;
        (currency == usual || sign == currency.code() || lists(CODES_IN_ANY_CASE, currency)).then_some(currency)
    }

    /// Whether its code is met in the price lists of other countries, and is no word.
    pub fn is_widely_known(self) -> bool {
        lists(CODES_IN_ANY_CASE, self)
    }

    /// The decimal mark that nearly everyone who trades in it uses. The euro has none.
    pub fn customary_mark(self) -> Option<DecimalMark> {
        lists(POINT_USERS, self).then_some(DecimalMark::Point)
    }
}
