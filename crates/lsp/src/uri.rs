//! Between URIs and paths.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

use lsp_types::Uri;
use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use serde_json::Value;

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Some editors leave these as they are, and accented letters too, though no URI may hold them.
const FORBIDDEN: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'[')
    .add(b'\\')
    .add(b']')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

/// Makes each URI in a message a valid one.
pub fn complete_escapes(params: &mut Value) {
    if let Some(Value::String(uri)) = params.get_mut("uri") {
        *uri = percent_encode(uri.as_bytes(), FORBIDDEN).to_string();
    }
    match params {
        Value::Array(items) => items.iter_mut().for_each(complete_escapes),
        Value::Object(fields) => fields.values_mut().for_each(complete_escapes),
        _ => {}
    }
}

/// `None` unless it is a `file:` URI on this machine.
pub fn to_path(uri: &Uri) -> Option<PathBuf> {
    uri.scheme().filter(|scheme| scheme.eq_lowercase("file"))?;
    let host = uri.authority().map_or("", |it| it.as_str());
    let is_local = host.is_empty() || host.eq_ignore_ascii_case("localhost");
    is_local.then(|| OsString::from_vec(decode(uri)).into())
}

/// `None` unless the path is absolute.
pub fn from_path(path: &Path) -> Option<Uri> {
    let escaped = percent_encode(path.as_os_str().as_encoded_bytes(), ESCAPED);
    format!("file://{escaped}").parse().ok().filter(|_| path.is_absolute())
}

/// Where to pretend that a buffer with no file is: alone, in a folder that does not exist.
pub fn imaginary_path(uri: &Uri) -> PathBuf {
    let folder = percent_encode(uri.as_str().as_bytes(), NON_ALPHANUMERIC).to_string();
    let name = if decode(uri).ends_with(b".mli") { "untitled.mli" } else { "untitled.ml" };
    ["/", &folder, name].iter().collect()
}

fn decode(uri: &Uri) -> Vec<u8> {
    percent_decode_str(uri.path().as_str()).collect()
}
