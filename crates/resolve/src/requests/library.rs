//! What libraries give: their clients, and the few helpers through which URLs and functions pass.

use super::code::Call;
use super::frames::Evaluator;
use super::text::{Piece, Text};
use super::value::{Argument, ClientObject, ClientOrigin, Sender, Value, Values, positional};
use crate::engine::ty::{DefRef, names_class};
use foreword_grammars::client::{Client, Request, send};
use foreword_grammars::framework::{Arg, Names, Position, VERBS, Verb, arg, key};
use foreword_graph::facts::{Key, Name, Space, Word};
use foreword_graph::routes::HiddenWord;
use std::rc::Rc;

/// The helpers that give their first argument, as far as a URL or a client goes. A word's case is
/// not stored.
const UNCHANGING_HELPERS: [&str; 18] = [
    "Parse",
    "URI",
    "Uri",
    "String",
    "str",
    "from",
    "parse",
    "encodeURI",
    "freeze",
    "resolve",
    "ref",
    "shallowRef",
    "unref",
    "toValue",
    "useRef",
    "lowerFirst",
    "camelCase",
    "Ok",
];

/// The helpers that give what their function returns.
const EVALUATING_HELPERS: [&str; 2] = ["useMemo", "computed"];

/// The helpers that put a slash between their arguments.
const JOINING_HELPERS: [&str; 7] = [
    "Join", "JoinPath", "join", "urljoin", "urlJoin", "joinURL", "url-join",
];

/// Stands for whatever implements an interface of the repository that has `get` and `post`.
static DECLARED_CLIENT: Client = Client {
    name: "http",
    base: key(&["baseURL"]),
    methods: &[(VERBS, send(Verb::Named, arg(0, &["url", "path"])))],
    ..Client::PLAIN
};

impl<'s> ClientObject<'s> {
    /// A method that sends a request, or else the client, as builders give it back.
    pub fn member(&self, name: &str) -> Value<'s> {
        match self.sender(self.library.methods, |listed| listed == name) {
            Some(sender) => Value::Sender(sender),
            None => Value::Client(self.clone()),
        }
    }

    /// The first entry of `table` with a name that `is_wanted`.
    pub fn sender(
        &self,
        table: &'static [(Names, Request)],
        is_wanted: impl Fn(&'static str) -> bool,
    ) -> Option<Sender<'s>> {
        table.iter().find_map(|&(names, request)| {
            Some(Sender {
                client: self.clone(),
                name: names.iter().copied().find(|name| is_wanted(name))?,
                request,
            })
        })
    }

    pub fn is_declared_by_repository(&self) -> bool {
        std::ptr::eq(self.library, &DECLARED_CLIENT)
    }
}

/// Whether a dotted path starts in one of tRPC's packages, whose calls all give builders or proxies.
pub fn is_of_trpc(path: &str) -> bool {
    path.starts_with("@trpc/")
}

fn declared<'s>(library: &'static Client) -> ClientObject<'s> {
    ClientObject {
        library,
        origin: ClientOrigin::Declared,
    }
}

impl<'s> Evaluator<'_, 's> {
    fn clients(&self) -> impl Iterator<Item = &'static Client> + use<> {
        self.resolver.family.clients.iter()
    }

    /// What stands at a dotted path in a library.
    pub fn library_item(&self, path: &str) -> Value<'s> {
        let mut clients = self.clients();
        match clients.find(|client| client.exports(path, client.attributes)) {
            Some(client) => Value::Client(declared(client)),
            None => Value::Library(path.into()),
        }
    }

    /// A value of which only its type in a library is known.
    pub fn library_instance(&self, class: &str) -> Value<'s> {
        let mut clients = self.clients();
        match clients.find(|client| client.exports(class, client.makers)) {
            Some(client) => Value::Client(declared(client)),
            None => Value::Library(class.into()),
        }
    }

    /// What a name stands for that a framework provides everywhere.
    pub fn ambient(&self, name: &str) -> Option<Value<'s>> {
        let mut clients = self.clients();
        let client = clients.find(|client| client.ambient.contains(&name))?;
        Some(self.library_item(&format!("{}.{name}", client.packages.first()?)))
    }

    /// Whether a library's item is itself a client, as `axios` and `fetch` are.
    pub fn is_client_package(&self, path: &str) -> bool {
        let mut clients = self.clients();
        clients.any(|client| !client.functions.is_empty() && client.exports(path, &["default"]))
    }

    /// The client that a plugin of pytest gives under this name.
    pub fn plugin_fixture(&self, name: &str) -> Option<Value<'s>> {
        let mut clients = self.clients();
        let client = clients.find(|client| client.fixtures.contains(&name))?;
        Some(Value::Client(declared(client)))
    }

    /// A member that a type of the repository declares and does not implement. It sends a request
    /// if it is named as an HTTP method, and the type has both `get` and `post`.
    pub fn declared_method(&mut self, owner: DefRef, name: Name<'s>) -> Values<'s> {
        let mut has = |key| !self.resolver.bindings(owner, key).is_empty();
        let is_client_method = VERBS.contains(&name.text)
            && has(name.key)
            && has(Key::of("get"))
            && has(Key::of("post"));
        if !is_client_method {
            return Values::unknown();
        }
        declared(&DECLARED_CLIENT).member(name.text).into()
    }

    /// What calling a value sends, if it is a library's function or a client.
    pub fn sender_of(&self, callee: &Value<'s>, call: Call<'s>) -> Option<Sender<'s>> {
        match callee {
            Value::Sender(sender) => Some(sender.clone()),
            // `client.other()` reads as the client too, but does not call it.
            Value::Client(client) if self.calls_client_itself(call) => {
                client.sender(client.library.methods, |name| name == "default")
            }
            Value::Library(path) => self.clients().find_map(|library| sender_at(library, path)),
            _ => None,
        }
    }

    fn calls_client_itself(&self, call: Call<'s>) -> bool {
        let Some(receivers) = call.receiver.and_then(|code| self.memo.get(&code)) else {
            return true;
        };
        !receivers
            .iter()
            .any(|receiver| matches!(receiver, Value::Client(_)))
    }

    /// What a call of a client, or of a method of it that sends nothing, gives.
    pub fn client_result(&mut self, client: ClientObject<'s>, call: Call<'s>) -> Value<'s> {
        if self.calls_client_itself(call) {
            return Value::Unknown;
        }
        if client.library.makers.contains(&call.name.text) {
            let derived = self.make_client(client.library, call);
            if matches!(&derived.origin, ClientOrigin::Made { bases, .. } if !bases.is_empty()) {
                return Value::Client(derived);
            }
        }
        Value::Client(client)
    }

    fn make_client(&mut self, library: &'static Client, call: Call<'s>) -> ClientObject<'s> {
        let arguments = self.arguments(call);
        let base = self.find_argument(&arguments, library.base);
        let bases = if base.is_absent() {
            Rc::default()
        } else {
            base.texts(Piece::Unknown).into()
        };
        ClientObject {
            library,
            origin: ClientOrigin::Made {
                call: call.code,
                bases,
            },
        }
    }

    /// What a call of the library's function or class at `path` gives.
    pub fn library_result(&mut self, path: &Rc<str>, call: Call<'s>) -> Values<'s> {
        let callee = Value::Library(path.clone());
        if is_of_trpc(path) {
            return callee.into();
        }
        let mut clients = self.clients();
        if let Some(library) = clients.find(|client| client.exports(path, client.makers)) {
            return Value::Client(self.make_client(library, call)).into();
        }
        if self.sender_of(&callee, call).is_some() {
            return Values::unknown();
        }

        let name = path.trim_end_matches(".default");
        let name = name
            .strip_suffix(".create")
            .filter(|class| class.ends_with(".URI"))
            .unwrap_or(name);
        let name = name.rsplit(['.', '/']).next().unwrap_or_default();
        let helped = self.helper_result(name, call);
        if helped.has_known() {
            return helped;
        }
        callee.into()
    }

    /// What a library's function of this name gives, if it is a known helper or wraps a function.
    pub fn helper_result(&mut self, name: &str, call: Call<'s>) -> Values<'s> {
        let arguments = self.arguments(call);
        let Some(first) = arguments.first() else {
            return Values::unknown();
        };
        let slash = Text::of(Piece::Literal("/"));
        match name {
            "Request" => Value::FetchRequest(arguments.into()).into(),
            "fromHttpUrl" | "fromUriString" | "fromPath" => {
                let starts = self.value_of(first).texts(Piece::Unknown);
                starts.into_iter().map(Value::Text).collect()
            }
            "URL" => self.resolved_url(&arguments),
            "pluralize" | "plural" => self.with_hidden_word(first, HiddenWord::Plural),
            "reverse" | "reverse_lazy" => self.with_hidden_word(first, HiddenWord::RouteName),
            _ if JOINING_HELPERS.contains(&name) => self.separated(&arguments, &slash),
            _ if UNCHANGING_HELPERS.contains(&name) => self.value_of(first),
            _ if EVALUATING_HELPERS.contains(&name) => {
                self.value_of(first).flat_map(|value| match value {
                    Value::Function(function) => self.returned(&function, Rc::default()),
                    _ => Values::unknown(),
                })
            }
            // Such as `useCallback`, `debounce` or `retry`.
            _ if call.args.len() <= 2 && !names_class(name) => {
                self.value_of(first).map(|value| match value {
                    Value::Function(_) | Value::Client(_) => value,
                    _ if self.sender_of(&value, call).is_some() => value,
                    _ => Value::Unknown,
                })
            }
            _ => Values::unknown(),
        }
    }

    /// `new URL(path, base)`. A path from the root keeps only the base's host.
    fn resolved_url(&mut self, arguments: &[Argument<'s>]) -> Values<'s> {
        let [path, base, ..] = arguments else {
            return arguments
                .iter()
                .flat_map(|url| self.value_of(url))
                .collect();
        };
        let bases = self.value_of(base);
        self.value_of(path).flat_map(|path| match path {
            Value::Text(text) if text.is_absolute() => Value::Text(text).into(),
            Value::Text(text) => bases.followed_by(&[Text::of(Piece::Literal("/")).then(&text)]),
            _ => Values::unknown(),
        })
    }

    /// The argument in another form, if it is a word.
    fn with_hidden_word(
        &mut self,
        argument: &Argument<'s>,
        form: fn(Word) -> HiddenWord,
    ) -> Values<'s> {
        self.value_of(argument).map(|value| {
            let Value::Text(text) = value else {
                return Value::Unknown;
            };
            let word = match text.piece() {
                Some(Piece::Hidden(HiddenWord::Plain(word))) => Some(word),
                Some(Piece::Literal(literal)) => Word::of(literal),
                _ => None,
            };
            match word {
                Some(word) => Value::Text(text.map(|part| part.piece = Piece::Hidden(form(word)))),
                None => Value::Unknown,
            }
        })
    }

    /// An argument by its keyword, by a property of an object among them, or by its position.
    pub fn find_argument(&mut self, arguments: &[Argument<'s>], wanted: Arg) -> Values<'s> {
        let is_wanted = |key| wanted.keywords.iter().any(|name| Key::of(name) == key);
        let mut keywords = arguments.iter();
        if let Some(argument) = keywords.find(|argument| argument.keyword.is_some_and(is_wanted)) {
            return self.value_of(argument);
        }
        if let Position::At(index) = wanted.position {
            return match positional(arguments).nth(index) {
                Some(argument) => self.value_of(argument).flat_map(|value| match value {
                    Value::Object(_) => self.option(&value, wanted.keywords),
                    _ => value.into(),
                }),
                None => Value::Absent.into(),
            };
        }
        if wanted.keywords.is_empty() || !self.resolver.semantics.passes_options_as_object() {
            return Value::Absent.into();
        }

        // The options come first or second.
        let Some(options) = positional(arguments).take(2).last() else {
            return Value::Absent.into();
        };
        self.value_of(options).flat_map(|value| match value {
            Value::Object(_) => self.option(&value, wanted.keywords),
            Value::Unknown => value.into(),
            _ => Value::Absent.into(),
        })
    }

    /// The first of these properties that an object has.
    pub fn option(&mut self, object: &Value<'s>, names: Names) -> Values<'s> {
        let mut found = Values::from(Value::Absent);
        for &name in names {
            let values = self.member(object, Name::new(name), Space::VALUE);
            if values.has_known() {
                return values;
            }
            if found.is_absent() {
                found = values;
            }
        }
        found
    }
}

/// The function at `path`, if it is one of this library that sends a request.
fn sender_at<'s>(library: &'static Client, path: &str) -> Option<Sender<'s>> {
    let (owner, method) = path.rsplit_once('.').unwrap_or(("", path));
    // A class of the repository inherits the method from a client.
    if names_class(owner) && library.exports(owner, library.makers) {
        return declared(library).sender(library.methods, |name| name == method);
    }

    let package = ClientObject {
        library,
        origin: ClientOrigin::Package,
    };
    let sender = package.sender(library.functions, |name| library.exports(path, &[name]))?;
    // `response.headers.get` is no `get` of the package.
    let above = path.strip_suffix(sender.name).unwrap_or_default();
    let is_in_class = above.split('.').skip(1).any(names_class);
    (!is_in_class).then_some(sender)
}
