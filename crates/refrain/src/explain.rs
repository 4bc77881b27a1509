//! `refrain explain`: what an error code means.

use refrain_teach::{Explanation, explanation, explanations};
use serde_json::json;

use crate::arguments::{Flags, Format};
use crate::{Error, print};

pub fn explain(code: Option<&str>, flags: &Flags) -> Result<i32, Error> {
    let find = |code| {
        explanation(code).ok_or(format!("there is no code `{code}`; `refrain explain` lists them"))
    };
    print(&match (code.map(find).transpose()?, flags.format) {
        (Some(found), Format::Json) => format!("{}\n", json!(found)),
        (None, Format::Json) => format!("{}\n", json!(explanations())),
        (Some(found), _) => found.to_text(),
        (None, _) => explanations().iter().map(Explanation::headline).collect(),
    })?;
    Ok(0)
}
