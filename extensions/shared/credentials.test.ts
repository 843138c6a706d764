import assert from "node:assert/strict";
import { test } from "node:test";
import { maskCredentials } from "./credentials.ts";

test("a value is masked by its name", () => {
  for (const [text, want] of [
    ["https://a.test/x?api_key=K1&q=milk#access_token=T", "https://a.test/x?api_key=•••&q=milk#access_token=•••"],
    ["https://ada:s3cret@a.test/", "https://ada:•••@a.test/"],
    ["/login?next=/cb?token=T", "/login?next=/cb?token=•••"],
    ["user%5Bpassword%5D=x&user%5Bname%5D=ada", "user%5Bpassword%5D=•••&user%5Bname%5D=ada"],
    ["/cb?code=4f9a81c07be2d3556a", "/cb?code=•••"],
    [
      '{"a":{"refreshToken": "x\\"y","cvc":737},"name":"Kim"}',
      '{"a":{"refreshToken": "•••","cvc":"•••"},"name":"Kim"}',
    ],
    ['login {password: "x", user: "ada"}', 'login {password: "•••", user: "ada"}'],
    ['name="secret"\r\n\r\nx\r\n', 'name="secret"\r\n\r\n•••\r\n'],
    [
      "<input value='x' type=hidden name=csrfmiddlewaretoken>",
      '<input value="•••" type=hidden name=csrfmiddlewaretoken>',
    ],
    ['<meta name="csrf-token" content="x">', '<meta name="csrf-token" content="•••">'],
  ])
    assert.equal(maskCredentials(text), want);
});

test("harmless values stay", () => {
  for (const text of [
    "/list?code=DE&key=price&pageToken=4f9a81c07be2d3556a&author=ada&passenger=2",
    '{"code":404,"token":"","max_tokens":4096,"token_type":"Bearer"}',
    '<input type="hidden" name="next" value="/home">',
    "http://localhost:3000/@ada",
  ])
    assert.equal(maskCredentials(text), text);
});
