//! The server of `refrain play`: its guards and its limits. The page has tests of its own.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpStream};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

const JSON: &str = "Content-Type: application/json";
const HELLO: &str = r#"let () = print_string "hello""#;

struct Playground {
    process: Child,
    address: SocketAddr,
    folder: TempDir,
}

fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_refrain"));
    command.arg("play").args(arguments).env("PRIVATE", "text");
    command
}

fn start(arguments: &[&str]) -> Playground {
    let (folder, mut command) = (TempDir::new().unwrap(), command(arguments));
    command.args(["--port", "0"]).current_dir(&folder).stdout(Stdio::piped());
    let mut process = command.spawn().unwrap();
    let mut greeting = String::new();
    BufReader::new(process.stdout.take().unwrap()).read_line(&mut greeting).unwrap();
    Playground { process, address: greeting.split('/').nth(2).unwrap().parse().unwrap(), folder }
}

impl Drop for Playground {
    fn drop(&mut self) {
        _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

fn question(text: &str, ask: Value) -> Value {
    json!({ "files": [{ "name": "main.ml", "text": text }], "ask": ask })
}

fn running(text: &str) -> Value {
    question(text, json!({ "kind": "run", "monitor": false, "input": "" }))
}

/// It would take minutes to reach the limit on steps, since a turn of its loop is only one.
fn slow_run() -> Value {
    running(&format!("let () = for i = 0 to max_int do ignore (i{}) done", " * i".repeat(2000)))
}

impl Playground {
    /// The host is the server's own, unless `headers` names one.
    fn send(&self, target: &str, headers: &[&str], body: &str) -> TcpStream {
        let own = format!("Host: {}", self.address);
        let host = headers.iter().all(|it| !it.starts_with("Host:")).then_some(own.as_str());
        let headers: String =
            headers.iter().copied().chain(host).map(|it| it.to_owned() + "\r\n").collect();
        let ending = format!("Connection: close\r\nContent-Length: {}\r\n\r\n", body.len());
        let mut stream = TcpStream::connect(self.address).unwrap();
        write!(stream, "{target} HTTP/1.1\r\n{headers}{ending}{body}").unwrap();
        stream
    }

    /// The status and the body.
    fn request(&self, target: &str, headers: &[&str], body: &str) -> (u16, String) {
        let mut response = String::new();
        self.send(target, headers, body).read_to_string(&mut response).unwrap();
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        assert!(head.contains("content-security-policy: default-src 'none'"), "{head}");
        (head.split(' ').nth(1).unwrap().parse().unwrap(), body.into())
    }

    fn post(&self, question: &Value) -> (u16, String) {
        self.request("POST /ask", &[JSON], &question.to_string())
    }

    fn answer(&self, question: &Value) -> Value {
        let (status, body) = self.post(question);
        assert_eq!(status, 200, "{body}");
        let mut reply: Value = serde_json::from_str(&body).unwrap();
        reply.get_mut("answer").unwrap_or_else(|| panic!("{body}")).take()
    }

    #[track_caller]
    fn refuses(&self, question: &Value, status: u16, reason: &str) {
        let refusal = self.post(question);
        assert!(refusal.0 == status && refusal.1.contains(reason), "{refusal:?}");
        assert_eq!(self.answer(&running(HELLO))["stdout"], "hello");
    }

    fn library(&self) -> Value {
        serde_json::from_str(&self.request("GET /library", &[], "").1).unwrap()
    }
}

#[test]
fn listens_on_loopback_alone() {
    let playground = start(&[]);
    assert_eq!(playground.address.ip(), Ipv4Addr::LOCALHOST);

    let second = command(&["--port", &playground.address.port().to_string()]).output().unwrap();
    assert_eq!(second.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&second.stderr).contains("choose one with --port"));
}

#[test]
fn refuses_other_hosts() {
    let playground = start(&[]);
    let status = |host| playground.request("GET /", &[&format!("Host: {host}")], "").0;
    assert_eq!(["127.0.0.1:7337", "localhost:8000"].map(status), [200; 2]);
    assert_eq!(["other.example", "localhost.example:7337", ""].map(status), [403; 3]);
}

#[test]
fn refuses_other_origins() {
    let playground = start(&[]);
    let body = question("", json!({ "kind": "check" })).to_string();
    let status = |headers: &[&str]| playground.request("POST /ask", headers, &body).0;
    let from = |origin: &str| status(&[JSON, &format!("Origin: {origin}")]);
    assert_eq!(from(&format!("http://{}", playground.address)), 200);
    assert_eq!(["http://other.example", "http://127.0.0.1:1", "null"].map(from), [403; 3]);
    assert_eq!(status(&["Content-Type: text/plain"]), 415);

    let fetched_as = |kind| {
        let headers = ["Sec-Fetch-Site: cross-site", &format!("Sec-Fetch-Dest: {kind}")];
        playground.request("GET /", &headers, "").0
    };
    assert_eq!(["document", "iframe", "script"].map(fetched_as), [200, 403, 403]);
}

#[test]
fn gives_no_access_to_files() {
    let playground = start(&[]);
    let kept = playground.folder.path().join("kept.ml");
    fs::write(&kept, "let x = 1").unwrap();
    let attempts = [
        r#"open_in "kept.ml""#,
        r#"open_out "new.ml""#,
        r#"Sys.file_exists "kept.ml""#,
        r#"Sys.is_directory ".""#,
        r#"Sys.readdir ".""#,
        r#"Sys.rename "kept.ml" "new.ml""#,
        r#"Sys.remove "kept.ml""#,
    ];
    let attempt = |it| format!("let () = try ignore ({it}) with Sys_error e -> print_endline e\n");
    let program = attempts.map(attempt).concat()
        + r#"let () = print_string (Option.value (Sys.getenv_opt "PRIVATE") ~default:"unset")"#;
    let expected = "no access to files\n".repeat(attempts.len()) + "unset";
    for monitor in [false, true] {
        let ask = json!({ "kind": "run", "monitor": monitor, "input": "" });
        assert_eq!(playground.answer(&question(&program, ask))["stdout"], expected);
    }

    let check = |text| playground.answer(&question(text, json!({ "kind": "check" })));
    assert_eq!(check("let y = Kept.x")["findings"]["problems"][0]["kind"], "type");
    let failing = "let f (x : int) : {r : int | r > 0} = x";
    let tested = playground.answer(&question(failing, json!({ "kind": "test" })));
    assert_eq!(tested["properties"][0]["outcome"], "failed");
    assert_eq!(playground.request("GET /kept.ml", &[], "").0, 404);
    let files = fs::read_dir(&playground.folder).unwrap().map(|it| it.unwrap().path());
    assert_eq!(Vec::from_iter(files), [kept]);
}

#[test]
fn caps_size_and_refuses_bad_questions() {
    let playground = start(&[]);
    playground.refuses(&running(&" ".repeat(1 << 20)), 413, "larger than 1 MiB");
    let named = |names: Vec<String>| {
        let files = names.iter().map(|name| json!({ "name": name, "text": "" }));
        json!({ "files": Vec::from_iter(files), "ask": { "kind": "check" } })
    };
    playground.refuses(&named((0..65).map(|n| format!("m{n}.ml")).collect()), 413, "64 files");
    playground.refuses(&named(vec!["../a.ml".into()]), 400, "cannot name a file");
    playground.refuses(&named(vec!["a.ml".into(); 2]), 400, "used once");
    playground.refuses(&json!({ "files": [] }), 400, "missing field `ask`");

    // One cursor is inside a character, and one past the end.
    for offset in [10, 1000] {
        let ask = json!({ "kind": "complete", "at": { "file": "main.ml", "offset": offset } });
        assert!(playground.answer(&question("let s = \"é\"", ask))["items"].is_array());
    }
}

#[test]
fn caps_steps() {
    let ran = start(&[]).answer(&running(&format!("{HELLO}; while true do () done")));
    assert_eq!(ran["stdout"], "hello");
    assert_eq!(ran["stderr"], "Fatal error: stopped after 50000000 steps\n");
}

#[test]
fn caps_output() {
    let playground = start(&[]);
    for (print, channel) in [("print_string", "stdout"), ("prerr_string", "stderr")] {
        let program = format!(r#"let () = while true do try {print} "text" with _ -> () done"#);
        let ran = playground.answer(&running(&program));
        assert_eq!((&ran["status"], &ran["overflowed"]), (&json!(2), &json!(true)));
        assert_eq!(ran[channel], "text".repeat(16 << 10));
    }
}

/// Other systems do not hold a process to this limit.
#[cfg(target_os = "linux")]
#[test]
fn caps_memory() {
    let playground = start(&[]);
    let holding = |megabytes: usize| {
        // A field takes 16 bytes.
        let (count, fields) = (megabytes * 1024, ["i"; 64].join(", "));
        running(&format!("let all = Array.init {count} (fun i -> ({fields}))\n{HELLO}"))
    };
    assert_eq!(playground.answer(&holding(100))["stdout"], "hello");
    playground.refuses(&holding(1200), 422, "more than 1024 MiB");
}

#[test]
fn caps_time() {
    assert_eq!(start(&["--timeout", "1"]).post(&slow_run()).1.get(..17), Some("Stopped after 1 s"));
}

/// Runs take turns, so the second would never be answered if the first went on.
#[test]
fn stops_work_that_nobody_waits_for() {
    let playground = start(&["--timeout", "1000000"]);
    let abandoned = playground.send("POST /ask", &[JSON], &slow_run().to_string());
    let verdict = playground.answer(&question(HELLO, json!({ "kind": "check" })));
    assert_eq!(verdict["accepted"], true);
    drop(abandoned);
    assert_eq!(playground.answer(&running(HELLO))["stdout"], "hello");
}

#[test]
fn an_abandoned_check_does_not_answer_the_next() {
    let playground = start(&[]);
    let check = |text| question(text, json!({ "kind": "check" }));
    let hard = "let f (a : Bigint.t) b c :
        {u : unit | Bigint.(a * a * a + b * b * b + c * c * c <> 33Z)} = ()";
    let abandoned = playground.send("POST /ask", &[JSON], &check(hard).to_string());
    assert_eq!(playground.answer(&running(HELLO))["stdout"], "hello");
    drop(abandoned);
    let verdict = playground.answer(&check("let g = 1"));
    assert_eq!(verdict["summary"], "No errors. 1 definition: 1 proved.");
}

#[test]
fn the_library_links_only_to_its_own_lessons() {
    let library = start(&[]).library().to_string();
    let mut targets = library.split(r#"href=\""#).skip(1);
    assert!(targets.all(|it| it.starts_with("#lesson/")));
    assert!(library.contains("<cite title="));
}

#[test]
fn an_exercise_is_judged_against_its_own_interface() {
    let playground = start(&[]);
    let exercise = &playground.library()["lessons"][0]["exercises"][0];
    let [name, interface, solution] =
        ["name", "interface", "solution"].map(|it| exercise[it].as_str().unwrap());
    let attempt = |interface: &str, code: &str| {
        let files = [("mli", interface), ("ml", code)]
            .map(|(ending, text)| json!({ "name": format!("{name}.{ending}"), "text": text }));
        json!({ "files": files, "exercise": name, "ask": { "kind": "check" } })
    };
    assert_eq!(playground.answer(&attempt(interface, solution))["accepted"], true);
    let assuming = format!("{solution}\nlet one (x : int) : {{r : int | r > 0}} = assume_ x");
    assert_eq!(playground.answer(&attempt(interface, &assuming))["accepted"], false);
    playground.refuses(&attempt("", solution), 400, "not an exercise's files");
}

#[test]
fn a_counterexample_has_its_lists_arrays_and_trees_as_shapes() {
    let program = "
        type colour = Red | Black
        type tree = Leaf | Node of colour * tree * int * tree
        type pair = { front : int list; back : int iarray }
        let f (t : tree) (p : pair) (c : colour option) : {r : bool | r} =
          match t, p.front, c with
          | Node (Red, Node (Red, Leaf, 1, Leaf), 2, Leaf), [3], Some Red -> Iarray.length p.back <> 1
          | _ -> true";
    let verdict = start(&[]).answer(&question(program, json!({ "kind": "check" })));
    let leaf = json!({ "constructor": "Leaf", "data": [], "children": [] });
    let node = |key, left: &Value| {
        let children = [left, &leaf];
        json!({ "constructor": "Node", "data": ["Red", key], "children": children })
    };
    let expected = json!([
        { "caption": "t", "kind": "tree", "root": node("2", &node("1", &leaf)) },
        { "caption": "p.front", "kind": "list", "items": ["3"] },
        { "caption": "p.back", "kind": "array", "items": ["0"] },
    ]);
    assert_eq!(verdict["findings"]["problems"][0]["pictures"], expected);
}
