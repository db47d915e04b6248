// Environments and credentials reach no output, and all else is kept. Every secret says FAKE.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { span } from "./events.mjs";
import { fixture, issuesOf, json, run, text, top, writeFolder, writeTrace } from "./weft.mjs";

const W = "(withheld)";
const rowsOf = (trace, query) => json("sql", trace, query).rows;
const argumentsOf = (trace) =>
  Object.fromEntries(
    rowsOf(trace, "select key, value from arguments").map(({ key, value }) => [key, value]),
  );
const withArguments = (args) => writeTrace([span("a", 0, 1, { args })]);
const withheldIn = (trace) => issuesOf(json("check", trace)).withheld_secret;

function convert(trace, name) {
  const path = join(writeFolder(), name);
  text("convert", trace, "-o", path);
  return path;
}

test("no output has an environment, and a counter named like one keeps its value", () => {
  const trace = fixture("secrets/environments.json");
  for (const name of ["a.json", "a.pftrace", "a.speedscope.json", "a.firefox.json", "a.folded"]) {
    assert.doesNotMatch(readFileSync(convert(trace, name), "latin1"), /FAKE/);
  }
  const database = join(writeFolder(), "all.sqlite");
  text("sql", trace, "-o", database);
  assert.doesNotMatch(readFileSync(database, "latin1"), /FAKE/);
  for (const key of ["env.TOKEN", "jobs", "process.env.TOKEN"]) {
    assert.doesNotMatch(run(["top", trace, "--group", `arg:${key}`]).stdout, /FAKE/);
  }
  assert.match(text("dump", trace), /cnt\.env.*\b5\b/);
  for (const copy of [trace, convert(trace, "a.weft"), convert(trace, "a.pftrace")]) {
    assert.doesNotMatch(text("dump", copy), /FAKE/);
    assert.equal(withheldIn(copy), 7);
  }
});

test("a key that names a secret loses its value, and one that only resembles it does not", () => {
  const secret = `HF_TOKEN token api_key apiKey x-api-key api.key AWS_SECRET_ACCESS_KEY PGPASSWORD
    AWS_ACCESS_KEY_ID WANDB_KEY DB_PASS client_secret Authorization cookie auth_token passwd
    GITHUB_TOKEN_2 HF_TOKEN_READ SECRET_KEY_BASE credentials worker_environment envVars
    environment_variables process.env envp env_snapshot hub_token`.split(/\s+/);
  const plain = `tokenizer tokens token_type eos_token token_ids key cache_key SORT_KEY pass author
    password_file env_name envelope event secretary tokenizer.name PWD TOKENIZERS_PARALLELISM
    MAX_TOKENS`.split(/\s+/);
  const figures = { num_tokens: 7, max_tokens: 8, next_token: 9, num_envs: 4, token: 50256 };
  const all = (keys, value) => Object.fromEntries(keys.map((key) => [key, value]));
  assert.deepEqual(argumentsOf(withArguments(all(secret, "FAKE"))), all(secret, W));
  assert.deepEqual(argumentsOf(withArguments(all(plain, "kept"))), all(plain, "kept"));
  assert.deepEqual(argumentsOf(withArguments(figures)), figures);
  assert.deepEqual(argumentsOf(withArguments({ password: 1234 })), { password: W });
  const entry = (value) => ({ name: "HF_TOKEN", value });
  assert.deepEqual(argumentsOf(withArguments(entry("FAKE"))), entry(W));
});

// In each, FAKE and whatever is between « and » is the secret.
const TEXTS = [
  "train --api-key=FAKE --lr=0.1",
  "train --password FAKE --max-tokens 5 --tokenizer gpt2",
  "train --hf_token 'FAKE' --use-auth-token run.py",
  'train --password="«FAKE and more»" -v',
  "HF_TOKEN=FAKE CUDA_VISIBLE_DEVICES=0 python train.py",
  "cc -DAPI_KEY=FAKE -c a.c && java -Ddb.password=FAKE A",
  "docker run -e NAME_TOKEN=FAKE --env «A=FAKE» image",
  "git clone https://me:FAKE@example.org/a.git",
  "GET /v1?access_token=FAKE&page=2",
  'curl -H "Authorization: «Bearer FAKE»" -s',
  "login(user=me, password=FAKE, tries=3)",
  "password: FAKE",
  "api_key = 'FAKE'",
  "environment: «A=FAKE B=FAKE» and so on",
  "environ(«{'A': 'FAKE'}»)",
  "['train', '--token', 'FAKE', '--lr', '1']",
  "{'api_key': 'FAKE', 'n': 1}",
  '{"env": "«A=FAKE»", "token": "«FA\\"KE»", "n": 1}',
  '[{"name": "HF_TOKEN", "value": "FAKE"}, {"name": "N", "value": "1"}]',
  '[["HF_TOKEN", "FAKE"], ["N", "1"]]',
  '["train", "--password=«FAKE and more»", "-v"]',
  '["--api-key\\u003dFAKE", "--token",\\n "FAKE"]',
  "train\0--password\0FAKE\0-v",
  "gym --env CartPole-v1 --token --verbose",
  "Compiling //base/secrets:all, auth.py:12, secrets.cc: done",
  "std::vector<token>::at(env::secret const&)",
  "decode token: the, token=5, num_tokens=9",
];

test("a secret inside a text is withheld from names and arguments, and the rest stays", () => {
  const given = TEXTS.map((one) => one.replace(/[«»]/g, ""));
  const expected = TEXTS.map((one) => one.replace(/«.*?»|FAKE/g, W));
  const trace = writeTrace(given.map((one, at) => span(one, 2 * at, 1, { args: { note: one } })));
  for (const copy of [trace, convert(trace, "a.weft")]) {
    const found = (query) => rowsOf(copy, query).map((row) => Object.values(row)[0]);
    assert.deepEqual(found("select name from spans order by start_ns"), expected);
    assert.deepEqual(found("select value from arguments"), expected);
  }
});

test("JSON inside arrays and strings stays valid at any depth", () => {
  const wrap = (inner) => JSON.stringify({ inner, n: 1 });
  const nest = (env, secret) => wrap(wrap(wrap([{ env, secret, argv: ["--token", secret] }])));
  const trace = withArguments({ job: nest({ A: 'FAKE"}', B: ["FAKE"] }, "FAKE\\") });
  assert.deepEqual(argumentsOf(trace), { job: nest(W, W) });
  assert.equal(withheldIn(trace), 3);
});

test("names that differ only in a secret are one, and a process's name is cleaned too", () => {
  const name = { ph: "M", name: "process_name", pid: 1, args: { name: "serve --token FAKE" } };
  const trace = writeTrace([name, span("a --token=FAKE1", 0, 1), span("a --token=FAKE2", 2, 1)]);
  const rows = top(trace).rows.map((row) => [row.name, row.count]);
  assert.deepEqual(rows, [[`a --token=${W}`, 2]]);
  assert.doesNotMatch(text("dump", trace), /FAKE/);
});

test("a span that is written as two events counts its secret once", () => {
  const edge = (ph, ts, args) => ({ ph, ts, args, name: "a", pid: 1, tid: 1 });
  assert.equal(withheldIn([edge("B", 0, { env: { A: "x", B: "y" } }), edge("E", 1, { n: 1 })]), 1);
});

test("a .weft file that already holds secrets does not give them away", () => {
  const trace = fixture("secrets/unwithheld.weft");
  assert.doesNotMatch(text("dump", trace), /FAKE/);
  assert.equal(withheldIn(trace), 7);
});

test("a recording's facts, names, texts and messages are cleaned alike", () => {
  const trace = fixture("secrets/recorded.weft");
  const said = text("dump", trace) + text("check", trace);
  assert.doesNotMatch(said, /FAKE/);
  assert.match(said, /tokenizer=gpt2/);
  assert.equal(withheldIn(trace), 4);
});

test("the value of an entry is withheld in any order, case and depth, and in a group's name", () => {
  const entries = {
    value: { value: "FAKE", name: "HF_TOKEN" },
    Value: { Name: "API_KEY", Type: "text", Value: "FAKE" },
    "option.value": { option: { key: "password", value: "FAKE" } },
    list: {
      list: [
        { value: "FAKE", name: "HF_TOKEN" },
        { name: "lr", value: "kept" },
      ],
    },
  };
  for (const [key, args] of Object.entries(entries)) {
    const trace = withArguments(args);
    const grouped = text("top", trace, "--group", `arg:${key}`);
    assert.match(grouped, /withheld/);
    assert.doesNotMatch(grouped + text("dump", trace), /FAKE/);
    assert.equal(withheldIn(trace), 1);
  }
  const beside = { a: { name: "HF_TOKEN" }, b: { name: "lr", value: "kept" } };
  assert.equal(argumentsOf(withArguments(beside))["b.value"], "kept");
});

test("a token in a user's place is withheld from an address, and a user is not", () => {
  const args = { a: "https://FAKE0123456789abcdefghij@example.org/a", b: "ssh://git@example.org" };
  assert.deepEqual(argumentsOf(withArguments(args)), { ...args, a: `https://${W}@example.org/a` });
});
