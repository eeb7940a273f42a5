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

/// Serves the project's scratch folder to anyone, and returns the host and port.
pub fn http(project: &Project) -> String {
    let root = project.scratch.clone();
    listen(move |stream| answer(stream, &root, None))
}

/// Serves the project's scratch folder over TLS to clients that send [`LOGIN`]. Returns the host
/// and port, and the file of the self-signed certificate.
pub fn https(project: &Project) -> (String, PathBuf) {
    let self_signed = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    let certificate = project.scratch.join("certificate.pem");
    std::fs::write(&certificate, self_signed.cert.pem()).unwrap();
    let key = PrivateKeyDer::Pkcs8(self_signed.signing_key.serialize_der().into());
    #[allow(deprecated, reason = "it takes ring, as the client does")]
    let config = rustls::ServerConfig::builder().with_no_client_auth();
    let config = Arc::new(
        config
            .with_single_cert(vec![self_signed.cert.der().clone()], key)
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

/// Serves one connection at a time on a free loopback port, and returns the address.
fn listen(serve: impl Fn(std::net::TcpStream) -> io::Result<()> + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            // A client may hang up, as one does that distrusts the certificate.
            let _ = serve(stream);
        }
    });
    address
}

/// The answer to a wrong or missing login, in the form of a CGI program's output.
const UNAUTHORIZED: &[u8] =
    b"Status: 401 Unauthorized\r\nWWW-Authenticate: Basic realm=\"git\"\r\n\r\n";

/// Answers one request. With a `login`, the request must have it as its `Authorization`.
fn answer(stream: impl Read + Write, root: &Path, login: Option<&str>) -> io::Result<()> {
    let mut stream = BufReader::new(stream);
    let request = Request::read(&mut stream)?;
    if request.head.trim().is_empty() {
        return Ok(());
    }
    if login.is_some() && request.header("authorization") != login {
        return respond(stream.get_mut(), UNAUTHORIZED);
    }
    let output = run_backend(&request, root)?;
    respond(stream.get_mut(), &output)
}

struct Request {
    /// The request line and the headers. It is empty if the client sent nothing.
    head: String,
    body: Vec<u8>,
}

impl Request {
    fn read(stream: &mut impl BufRead) -> io::Result<Self> {
        let mut request = Self {
            head: String::new(),
            body: Vec::new(),
        };
        while stream.read_line(&mut request.head)? > "\r\n".len() {}

        if let Some(length) = request.header("content-length") {
            request.body = vec![0; length.parse().unwrap()];
            stream.read_exact(&mut request.body)?;
        }
        Ok(request)
    }

    fn header(&self, wanted: &str) -> Option<&str> {
        let mut fields = self.head.lines().filter_map(|line| line.split_once(": "));
        let (_, value) = fields.find(|(name, _)| name.eq_ignore_ascii_case(wanted))?;
        Some(value)
    }
}

/// Runs `git http-backend` as a CGI program, and returns its output.
fn run_backend(request: &Request, root: &Path) -> io::Result<Vec<u8>> {
    let mut words = request.head.split(' ');
    let method = words.next().unwrap();
    let target = words.next().ok_or(io::ErrorKind::InvalidData)?;
    let (path, query) = target.split_once('?').unwrap_or((target, ""));

    let mut git = Command::new("git");
    git.arg("http-backend")
        .env("GIT_PROJECT_ROOT", root)
        .env("GIT_HTTP_EXPORT_ALL", "1")
        .env("REQUEST_METHOD", method)
        .env("PATH_INFO", path)
        .env("QUERY_STRING", query);
    for (header, variable) in [
        ("content-type", "CONTENT_TYPE"),
        ("git-protocol", "GIT_PROTOCOL"),
    ] {
        if let Some(value) = request.header(header) {
            git.env(variable, value);
        }
    }

    git.stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut child = git.spawn()?;
    child.stdin.take().unwrap().write_all(&request.body)?;
    Ok(child.wait_with_output()?.stdout)
}

/// Sends a CGI program's output as an HTTP response.
fn respond(stream: &mut impl Write, output: &[u8]) -> io::Result<()> {
    let head_end = output
        .windows(4)
        .position(|bytes| bytes == b"\r\n\r\n")
        .unwrap();
    let headers = String::from_utf8_lossy(&output[..head_end]);
    let body = &output[head_end + 4..];
    let status = headers
        .lines()
        .find_map(|line| line.strip_prefix("Status: "))
        .unwrap_or("200 OK");

    let length = body.len();
    write!(stream, "HTTP/1.1 {status}\r\n{headers}\r\n")?;
    write!(
        stream,
        "Connection: close\r\nContent-Length: {length}\r\n\r\n"
    )?;
    stream.write_all(body)?;
    stream.flush()
}
