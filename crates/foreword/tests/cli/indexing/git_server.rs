//! Serves a folder of repositories on loopback, through git's own `http-backend`.

#![cfg_attr(
    not(target_os = "linux"),
    allow(dead_code, reason = "HTTPS is tested on Linux")
)]

use crate::support::Project;
use rustls::pki_types::PrivateKeyDer;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

/// `reader:open-sesame`, as a client sends it.
const LOGIN: &str = "Basic cmVhZGVyOm9wZW4tc2VzYW1l";

/// Returns the host and port. Anyone may read.
pub fn http(project: &Project) -> String {
    let root = project.scratch.clone();
    listen(move |stream| answer(stream, &root, None))
}

/// Returns the host and port, and the certificate's file. It takes the login above.
pub fn https(project: &Project) -> (String, PathBuf) {
    let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    let certificate = project.scratch.join("certificate.pem");
    std::fs::write(&certificate, made.cert.pem()).unwrap();
    let key = PrivateKeyDer::Pkcs8(made.signing_key.serialize_der().into());
    #[allow(deprecated, reason = "it takes ring, as the client does")]
    let config = rustls::ServerConfig::builder().with_no_client_auth();
    let config = Arc::new(
        config
            .with_single_cert(vec![made.cert.der().clone()], key)
            .unwrap(),
    );
    let root = project.scratch.clone();
    let address = listen(move |stream| {
        let session = rustls::ServerConnection::new(config.clone()).unwrap();
        answer(
            rustls::StreamOwned::new(session, stream),
            &root,
            Some(LOGIN),
        )
    });
    (address, certificate)
}

fn listen(serve: impl Fn(std::net::TcpStream) -> io::Result<()> + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || listener.incoming().flatten().for_each(|it| drop(serve(it))));
    address
}

fn answer(stream: impl Read + Write, root: &Path, login: Option<&str>) -> io::Result<()> {
    let mut stream = BufReader::new(stream);
    let mut head = String::new();
    while stream.read_line(&mut head)? > 2 {}
    let header = |wanted: &str| {
        let mut fields = head.lines().filter_map(|line| line.split_once(": "));
        fields
            .find(|(name, _)| name.eq_ignore_ascii_case(wanted))
            .map(|(_, value)| value)
    };
    let mut body = vec![0; header("content-length").map_or(0, |it| it.parse().unwrap())];
    stream.read_exact(&mut body)?;
    let [method, target, ..] = head.split(' ').collect::<Vec<_>>()[..] else {
        return Ok(());
    };
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let output = if login.is_some() && header("authorization") != login {
        b"Status: 401 Unauthorized\r\nWWW-Authenticate: Basic realm=\"git\"\r\n\r\n".to_vec()
    } else {
        let mut git = Command::new("git");
        git.arg("http-backend")
            .env("GIT_PROJECT_ROOT", root)
            .env("GIT_HTTP_EXPORT_ALL", "1");
        git.envs([
            ("REQUEST_METHOD", method),
            ("PATH_INFO", path),
            ("QUERY_STRING", query),
        ]);
        git.envs(header("content-type").map(|it| ("CONTENT_TYPE", it)));
        git.envs(header("git-protocol").map(|it| ("GIT_PROTOCOL", it)));
        let mut git = git
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        git.stdin.take().unwrap().write_all(&body)?;
        git.wait_with_output()?.stdout
    };
    let end = output.windows(4).position(|it| it == b"\r\n\r\n").unwrap();
    let fields = String::from_utf8_lossy(&output[..end]);
    let body = &output[end + 4..];
    let status = fields
        .lines()
        .find_map(|line| line.strip_prefix("Status: "))
        .unwrap_or("200 OK");
    let stream = stream.get_mut();
    let length = body.len();
    write!(stream, "HTTP/1.1 {status}\r\n{fields}\r\n")?;
    write!(
        stream,
        "Connection: close\r\nContent-Length: {length}\r\n\r\n"
    )?;
    stream.write_all(body)?;
    stream.flush()
}
