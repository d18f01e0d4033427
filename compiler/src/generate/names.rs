//! Turns an editor's names into Rust identifiers.

use std::collections::HashSet;

use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};

#[derive(Clone, Copy)]
pub(crate) enum Case {
    Snake,
    Constant,
    Type,
}

/// Hands out the identifiers of one scope, each once.
pub(crate) struct Names {
    case: Case,
    taken: HashSet<String>,
}

impl Names {
    pub(crate) fn new(case: Case, reserved: &[&str]) -> Self {
        Self { case, taken: reserved.iter().map(|&name| name.to_owned()).collect() }
    }

    /// Of names that come out alike, the first keeps the plain form and the others are numbered.
    pub(crate) fn claim(&mut self, name: &str) -> String {
        let plain = identifier(name, self.case);
        let separator =
            if matches!(self.case, Case::Type) || plain.ends_with('_') { "" } else { "_" };
        let numbered = (2..).map(|number| format!("{plain}{separator}{number}"));
        let mut candidates = std::iter::once(plain.clone()).chain(numbered);
        candidates
            .find(|candidate| self.taken.insert(candidate.clone()))
            .expect("the numbers never end")
    }
}

/// Only ASCII, since the lints about other letters cannot be silenced within a module.
pub(crate) fn identifier(name: &str, case: Case) -> String {
    let ascii = deunicode::deunicode(name);
    let words = if ascii.contains(|letter: char| letter.is_ascii_alphanumeric()) {
        &ascii
    } else {
        "unnamed"
    };
    let cased = match case {
        Case::Snake => words.to_snake_case(),
        Case::Constant => words.to_shouty_snake_case(),
        Case::Type => words.to_upper_camel_case(),
    };
    if cased.starts_with(|letter: char| letter.is_ascii_digit()) {
        format!("_{cased}")
    } else if cased == "gen" || syn::parse_str::<syn::Ident>(&cased).is_err() {
        // A keyword. Not every one can be written raw, so all get the same mark.
        format!("{cased}_")
    } else {
        cased
    }
}

#[cfg(test)]
mod tests {
    use super::{Case, Names};

    #[test]
    fn awkward_and_colliding_names_become_distinct_identifiers() {
        let mut names = Names::new(Case::Snake, &["new"]);
        let claimed = [
            "type",
            "Type",
            "2nd floor",
            "maxSpeed",
            "max_speed",
            "",
            "***",
            "self",
            "new",
            "Café",
        ];
        let expected = [
            "type_",
            "type_2",
            "_2nd_floor",
            "max_speed",
            "max_speed_2",
            "unnamed",
            "unnamed_2",
            "self_",
            "new_2",
            "cafe",
        ];
        assert_eq!(claimed.map(|name| names.claim(name)), expected);
        assert_eq!(Names::new(Case::Type, &[]).claim("self"), "Self_");
    }
}
