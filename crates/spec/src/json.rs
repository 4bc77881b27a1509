//! The map as JSON: the object that `check` prints, with more fields.

use refrain_driver::Report;
use serde_json::Value;

use crate::map::Map;

pub fn to_json(map: &Map, reports: &[Report]) -> Value {
    let mut object = refrain_driver::to_json(reports);
    let Ok(Value::Object(fields)) = serde_json::to_value(map) else {
        unreachable!("a map is a struct of plain data")
    };
    fields.into_iter().for_each(|(name, value)| object[name] = value);
    object
}
