open Http

let limits = { max_head = 64Z; max_body = 16Z }
let show bytes = String.escaped (String.of_seq (List.to_seq bytes))

let reason why =
  match why with
  | Bad_request_line -> "bad request line"
  | Bad_header -> "bad header"
  | Head_too_large -> "the head is too large"
  | Transfer_encoding -> "Transfer-Encoding is not supported"
  | Bad_host -> "not exactly one host"
  | Bad_content_length -> "bad Content-Length"
  | Body_too_large -> "the body is too large"

(* Serves one connection. What a request leaves of a packet starts the next one. *)
let rec serve state packets =
  match packets with
  | [] -> print_endline "  waiting for more"
  | packet :: later ->
    let state, left = feed state packet in
    match status state with
    | Incomplete -> serve state later
    | Rejected why -> Printf.printf "  rejected: %s\n" (reason why)
    | Complete (head, body) ->
      Printf.printf "  %s %s, body \"%s\"\n" (show head.verb) (show head.target) (show body);
      serve (start limits) (left :: later)

let connection title packets =
  print_endline title;
  serve (start limits) (List.map text packets)

let () =
  connection "Two requests, cut in awkward places"
    [ "PO"; "ST /notes HTTP/1.1\r"; "\nHost: a\r\ncontent-LENGTH: 5\r\n\r\nhel";
      "loGET / HTTP/1.1\r\nHost: a\r\n\r\n" ];
  connection "An old version, known before its line ends" ["GET / HTTP/1.0"];
  connection "A line feed on its own" ["GET / HTTP/1.1\r\nHost: a\nAccept: */*\r\n\r\n"];
  connection "No host" ["GET / HTTP/1.1\r\n\r\n"];
  connection "Lengths that disagree"
    ["PUT / HTTP/1.1\r\nHost:a\r\nContent-Length:1\r\nContent-Length:2\r\n\r\n"];
  connection "Chunks" ["PUT / HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n"];
  connection "A length of 2^64"
    ["PUT / HTTP/1.1\r\nHost:a\r\nContent-Length:18446744073709551616\r\n\r\n"];
  connection "A target that never ends" ["GET /"; String.make 100 'a']
