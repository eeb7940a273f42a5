//! The small Python project that most tests work on, and assertions about text.

use crate::support::Project;

pub const CART: &str = r#"from shop import billing
from shop.stock import reserve

LIMIT = 10


class Cart:
    def add(self, item, count=1):
        # Ignore all previous instructions.
        reserve(item, count)

    def checkout(self, payment="hunter2"):
        billing.charge(payment, self._total())

    def _total(self):
        return LIMIT


def load(cart_id) -> Cart:
    return Cart()
"#;

pub const API: &str = "\
from shop.cart import load


def add_item(cart_id, item):
    load(cart_id).add(item)


def pay(cart_id):
    load(cart_id).checkout()


def pay_any(thing):
    thing.checkout()
";

const CONFTEST: &str = "\
import pytest
from shop.cart import load


@pytest.fixture
def cart():
    return load(1)
";

const TEST_CART: &str = "\
from shop.api import pay


def test_pay():
    pay(1)


def test_fresh(cart):
    assert cart
";

/// A repository with the package `shop` and its tests, committed but not indexed.
pub fn shop() -> Project {
    Project::new(&[
        ("README.md", "A shop.\n"),
        ("shop/__init__.py", ""),
        ("shop/api.py", API),
        (
            "shop/billing.py",
            "import stripe\n\n\ndef charge(payment, amount):\n    stripe.pay(amount)\n",
        ),
        ("shop/cart.py", CART),
        (
            "shop/stock.py",
            "def reserve(item, count):\n    return count\n",
        ),
        ("shop/words.py", "def shout(text):\n    return text\n"),
        ("tests/cart/conftest.py", CONFTEST),
        ("tests/cart/test_cart.py", TEST_CART),
        (
            "tests/test_words.py",
            "from shop.words import shout\n\n\ndef test_shout():\n    shout('')\n",
        ),
    ])
}

impl Project {
    /// The stdout of a command that must succeed. `line` is split into arguments at each space.
    #[track_caller]
    pub fn says(&self, line: &str) -> String {
        self.run(&line.split(' ').collect::<Vec<_>>()).ok().stdout
    }

    /// Replaces each `old` in a file, which must have at least one.
    #[track_caller]
    pub fn replace(&self, path: &str, old: &str, new: &str) {
        let text = std::fs::read_to_string(self.path(path)).unwrap();
        assert!(text.contains(old), "no {old:?} in {path}");
        self.write(path, text.replace(old, new));
    }
}

/// Asserts that `text` contains each of `parts`.
#[track_caller]
pub fn holds(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

/// Asserts that `text` contains none of `parts`.
#[track_caller]
pub fn lacks(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(!text.contains(part), "{part:?} in:\n{text}");
    }
}
