// A scratch repository and home, and a copy of the binary in a folder with a space in its name.

import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "node:test";

const FILES = {
  "shop/__init__.py": "",
  "shop/cart.py": `def total(prices):
    return sum(prices) * 100


def checkout(prices):
    return total(prices)
`,
  "shop/api.py": `from flask import Flask

from shop.cart import total

app = Flask(__name__)


@app.post("/orders")
def order():
    return total([1])
`,
};

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "foreword-")));
export const program = join(scratch, "my tools", "foreword");
cpSync(process.env.FOREWORD, program);
after(() => rmSync(scratch, { recursive: true, maxRetries: 20 }));

export function project() {
  const base = mkdtempSync(join(scratch, "case-"));
  const [root, home] = [join(base, "the shop"), join(base, "home")];
  mkdirSync(home);
  for (const [path, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  const env = { PATH: "/usr/bin:/bin", HOME: home };
  const run = (file, args, input) =>
    execFileSync(file, args, { cwd: root, env, input, encoding: "utf8", stdio: "pipe" });
  run("git", ["init", "-q"]);
  run("git", ["add", "."]);
  run("git", ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "commit", "-qm."]);
  return { root, home, env, run, foreword: (...args) => run(program, args) };
}
