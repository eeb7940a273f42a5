//! Which of the three languages is meant, and which packages come with them.

/// The first names of the packages that come with Java, Kotlin and C#.
pub const STANDARD_ROOTS: [&str; 5] = ["java", "javax", "jdk", "kotlin", "System"];

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Go,
    Java,
    CSharp,
}

pub fn is_standard(path: &str) -> bool {
    let root = path.split('.').next().unwrap_or_default();
    STANDARD_ROOTS.contains(&root)
}
