use std::fmt;

use serde::Serialize;

/// Something that only the supplier can settle, by `Choices::set(key, value)`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Question {
    pub message: String,
    pub key: &'static str,
    /// At least one is suggested.
    pub options: Vec<Answer>,
    /// Whether several of the options may be chosen together.
    pub takes_several: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Answer {
    pub value: String,
    pub label: String,
    pub is_suggested: bool,
}

impl Answer {
    pub(crate) fn new(value: impl Into<String>, label: impl Into<String>, is_suggested: bool) -> Self {
        Self { value: value.into(), label: label.into(), is_suggested }
    }
}

impl Question {
    pub(crate) fn one_of(message: impl Into<String>, key: &'static str, options: Vec<Answer>) -> Self {
        Self { message: message.into(), key, options, takes_several: false }
    }

    pub(crate) fn any_of(message: impl Into<String>, key: &'static str, options: Vec<Answer>) -> Self {
        Self { takes_several: true, ..Self::one_of(message, key, options) }
    }

    pub fn suggested(&self) -> impl Iterator<Item = &Answer> {
        self.options.iter().filter(|answer| answer.is_suggested)
    }
}

/// For the command line: a question ends with the flags that answer it.
impl fmt::Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} Answer with{}:", self.message, if self.takes_several { " one or more of" } else { "" })?;
        self.options.iter().try_for_each(|Answer { value, label, is_suggested }| {
            let is_plain = value.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '=' | ':'));
            let value = if is_plain { value.clone() } else { format!("'{}'", value.replace('\'', r"'\''")) };
            write!(f, "\n  --{} {value}  ({label}{})", self.key, if *is_suggested { "; suggested" } else { "" })
        })
    }
}
