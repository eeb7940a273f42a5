//! Splits a text into words and sentences.

/// In lower case, and with straight apostrophes.
pub fn words_of(text: &str) -> Vec<String> {
    let lower = text.to_lowercase().replace('’', "'");
    let words = lower.split(|letter: char| !letter.is_alphanumeric() && !"'_-".contains(letter));
    words
        .filter(|word| word.contains(char::is_alphanumeric))
        .map(str::to_owned)
        .collect()
}

/// Whether the words start with one of the phrases.
pub fn starts_with_any(words: &[String], phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| {
        let length = phrase.split(' ').count();
        words.iter().take(length).eq(phrase.split(' '))
    })
}

pub fn has_any(words: &[String], phrases: &[&str]) -> bool {
    (0..words.len()).any(|start| starts_with_any(&words[start..], phrases))
}

pub fn sentences_of(line: &str) -> impl Iterator<Item = &str> {
    line.split_inclusive(". ")
        .flat_map(|part| part.split_inclusive("! "))
        .flat_map(|part| part.split_inclusive("? "))
        .map(str::trim)
}

/// The lines outside fences of code, trimmed. Blank ones stay.
pub fn unfenced_lines(text: &str) -> impl Iterator<Item = &str> {
    let mut is_fenced = false;
    text.lines().map(str::trim).filter(move |line| {
        let is_fence = line.starts_with("```") && line.matches("```").count() == 1;
        is_fenced ^= is_fence;
        !is_fence && !is_fenced
    })
}
