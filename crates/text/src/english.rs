//! The English word lists of the tokenizer. All are in lower case.

/// Words that give no term.
#[rustfmt::skip]
pub const STOP_WORDS: &[&str] = &[
    "a", "about", "after", "again", "all", "also", "am", "an", "and", "any", "are", "aren", "as",
    "at", "be", "because", "been", "before", "being", "both", "but", "by", "can", "cannot", "could",
    "couldn", "d", "did", "didn", "do", "does", "doesn", "doing", "don", "during", "each", "for",
    "from", "had", "has", "hasn", "have", "haven", "having", "he", "her", "here", "hers", "herself",
    "him", "himself", "his", "how", "i", "if", "in", "into", "is", "isn", "it", "its", "itself",
    "just", "ll", "m", "me", "might", "more", "most", "much", "my", "myself", "no", "nor", "not",
    "now", "of", "off", "oh", "on", "once", "only", "or", "other", "our", "ours", "out", "over",
    "own", "re", "s", "same", "shall", "she", "should", "so", "some", "such", "t", "than", "that",
    "the", "their", "theirs", "them", "themselves", "then", "there", "these", "they", "this",
    "those", "through", "to", "too", "until", "up", "us", "ve", "very", "was", "wasn", "we", "were",
    "what", "when", "where", "which", "while", "who", "whom", "whose", "why", "will", "with",
    "would", "you", "your", "yours",
];

/// Words that frame a request or a question, and say little of what it is about.
#[rustfmt::skip]
pub const WEAK_WORDS: &[&str] = &[
    "ahead", "add", "ago", "already", "always", "another", "anything", "change", "check", "code",
    "come", "continue", "decide", "done", "explain", "file", "fine", "fix", "get", "give", "go",
    "good", "great", "happen", "help", "hello", "hi", "keep", "kind", "know", "last", "let", "like",
    "likely", "look", "make", "many", "mention", "need", "never", "new", "next", "ok", "okay",
    "one", "please", "proceed", "really", "recently", "remember", "remind", "right", "run", "say",
    "see", "show", "something", "sound", "still", "sure", "take", "tell", "thank", "thing", "think",
    "time", "try", "type", "update", "use", "want", "way", "well", "work", "write", "yeah", "yes",
];

/// Past tenses and plurals that the stemmer does not know, each with its base form.
#[rustfmt::skip]
pub const IRREGULAR_FORMS: &[(&str, &str)] = &[
    ("ate", "eat"), ("became", "become"), ("began", "begin"), ("begun", "begin"), ("bought", "buy"),
    ("broke", "break"), ("broken", "break"), ("brought", "bring"), ("built", "build"),
    ("came", "come"), ("caught", "catch"), ("children", "child"), ("chose", "choose"),
    ("chosen", "choose"), ("drew", "draw"), ("drawn", "draw"), ("drove", "drive"), ("fell", "fall"),
    ("felt", "feel"), ("flew", "fly"), ("forgot", "forget"), ("found", "find"), ("froze", "freeze"),
    ("gave", "give"), ("given", "give"), ("gone", "go"), ("got", "get"), ("grew", "grow"),
    ("heard", "hear"), ("held", "hold"), ("hid", "hide"), ("hidden", "hide"), ("hung", "hang"),
    ("indices", "index"), ("kept", "keep"), ("knew", "know"), ("known", "know"),
    ("learnt", "learn"), ("led", "lead"), ("lost", "lose"), ("made", "make"), ("meant", "mean"),
    ("met", "meet"), ("paid", "pay"), ("people", "person"), ("ran", "run"), ("said", "say"),
    ("sang", "sing"), ("saw", "see"), ("seen", "see"), ("sent", "send"), ("shot", "shoot"),
    ("sold", "sell"), ("spent", "spend"), ("spoke", "speak"), ("taken", "take"),
    ("taught", "teach"), ("thought", "think"), ("threw", "throw"), ("thrown", "throw"),
    ("told", "tell"), ("took", "take"), ("went", "go"), ("won", "win"), ("wore", "wear"),
    ("written", "write"), ("wrote", "write"),
];
