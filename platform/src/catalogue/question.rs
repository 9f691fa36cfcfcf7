//! Intake questions: what a supplier needs to know about a job before it can quote.

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::input::Checker;

const MAX_QUESTIONS: usize = 20;
const MAX_CHOICES: usize = 30;
const MAX_ANSWER: usize = 1_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Question {
    pub question_id: String,
    pub question: String,
    pub kind: QuestionKind,
    pub required: bool,
    /// For a choice: the answers to pick one from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<String>,
}

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Serialize,
    Deserialize,
    JsonSchema,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum QuestionKind {
    #[default]
    Text,
    Number,
    Choice,
    Date,
}

#[derive(Clone, Debug, Default)]
pub struct QuestionForm {
    pub question: String,
    pub kind: QuestionKind,
    pub required: bool,
    /// Separated by semicolons, or by commas where there is no semicolon.
    pub choices: String,
}

/// Keeps the question's wording, which the supplier may change later.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(description = "")]
pub struct Answer {
    pub question: String,
    pub answer: String,
}

impl Question {
    pub(super) fn form(&self) -> QuestionForm {
        let choices = self.choices.join("; ");
        QuestionForm { question: self.question.clone(), kind: self.kind, required: self.required, choices }
    }

    fn expects(&self) -> String {
        match self.kind {
            QuestionKind::Text => "text".into(),
            QuestionKind::Number => "a number without a unit".into(),
            QuestionKind::Choice => format!("one of: {}", self.choices.join("; ")),
            QuestionKind::Date => "a date as YYYY-MM-DD".into(),
        }
    }

    /// Numbers stay as they were written: a person reads them, and no reading of ours can be wrong.
    fn accept(&self, answer: String) -> Option<String> {
        match self.kind {
            QuestionKind::Text => Some(answer),
            QuestionKind::Number => {
                let digits = answer.trim_start_matches(['-', '+']);
                let numeric = digits.chars().all(|c| c.is_ascii_digit() || c.is_whitespace() || ".,'".contains(c));
                (numeric && digits.contains(|c: char| c.is_ascii_digit())).then_some(answer)
            }
            QuestionKind::Choice => self.choices.iter().find(|c| c.to_lowercase() == answer.to_lowercase()).cloned(),
            QuestionKind::Date => {
                let day = answer.split_once('T').filter(|(day, _)| day.len() == 10).map_or(&*answer, |(day, _)| day);
                // Only spellings in which day and month cannot be mixed up.
                let formats = ["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d %B %Y", "%B %d, %Y", "%B %d %Y"];
                let dates = formats.iter().filter_map(|format| NaiveDate::parse_from_str(day, format).ok());
                dates.into_iter().find(|date| chrono::Datelike::year(date) >= 1000).map(|date| date.to_string())
            }
        }
    }
}

/// An id comes from the wording, so it stays the same for as long as the question does.
fn id_of(question: &str) -> String {
    let mut id = slug::slugify(question).replace('-', "_");
    id.truncate(40);
    id.trim_end_matches('_').to_owned()
}

pub(super) fn check_questions(check: &mut Checker, forms: &[QuestionForm]) -> Vec<Question> {
    let mut questions: Vec<Question> = Vec::new();
    let forms: Vec<_> = forms.iter().enumerate().filter(|(_, form)| !form.question.trim().is_empty()).collect();
    check.at_most("questions", forms.len(), MAX_QUESTIONS);
    for (index, form) in forms.into_iter().take(MAX_QUESTIONS) {
        let field = format!("questions[{index}]");
        let question = check.line(&field, &form.question, 200);
        let mut choices = Vec::new();
        if form.kind == QuestionKind::Choice {
            let typed = form.choices.split(if form.choices.contains(';') { ';' } else { ',' });
            choices.extend(typed.filter_map(|choice| check.optional_line(&field, choice, 100)));
            if !(2..=MAX_CHOICES).contains(&choices.len()) {
                check.refuse(&field, format!("Give 2 to {MAX_CHOICES} choices, such as: Gas; Oil; Electric."));
            }
        }
        let mut question_id = id_of(&question);
        while question_id.is_empty() || questions.iter().any(|earlier| earlier.question_id == question_id) {
            question_id = format!("{question_id}q{}", questions.len() + 1);
        }
        questions.push(Question { question_id, question, kind: form.kind, required: form.required, choices });
    }
    questions
}

/// `given` pairs a question's id, or its wording, with an answer. Answers to questions that the supplier did not
/// ask are passed on too.
pub(crate) fn check_answers(check: &mut Checker, questions: &[Question], given: &[(String, String)]) -> Vec<Answer> {
    check.at_most("answers", given.len(), 2 * MAX_QUESTIONS);
    let mut given: Vec<_> =
        given.iter().take(2 * MAX_QUESTIONS).filter(|(_, answer)| !answer.trim().is_empty()).collect();
    let mut answers = Vec::new();
    for asked in questions {
        let field = format!("answers.{}", asked.question_id);
        let names = |key: &str, question: &Question| key == question.question_id || key == question.question;
        let is_loosely =
            |key: &str| id_of(key) == asked.question_id && !questions.iter().any(|other| names(key, other));
        let found = given.iter().position(|(key, _)| names(key, asked) || is_loosely(key));
        let typed = found.and_then(|at| check.optional_text(&field, &given.remove(at).1, MAX_ANSWER));
        let (question, expects) = (asked.question.clone(), asked.expects());
        match typed.map(|typed| asked.accept(typed)) {
            Some(Some(answer)) => answers.push(Answer { question, answer }),
            Some(None) => check.refuse(&field, format!("“{question}” takes {expects}.")),
            None if asked.required => check.refuse(&field, format!("“{question}” needs an answer ({expects}).")),
            None => {}
        }
    }
    for (question, answer) in given {
        let question = check.line("answers", question, 200);
        answers.push(Answer { question, answer: check.text("answers", answer, MAX_ANSWER) });
    }
    answers
}
