import assert from "node:assert/strict";
import { get } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

/** Reads the mail that a Mailpit has received, through its socket. */
export function mailbox(socketPath) {
  const ask = (path) =>
    new Promise((resolve, reject) => get({ socketPath, path: `/api/v1/${path}` }, resolve).on("error", reject)).then(
      json,
    );
  /** Waits for a mail to `address` that holds `words`, and gives its text and first link. */
  return async (address, words) => {
    for (let attempt = 0; attempt < 300; attempt++) {
      for (const { ID, To } of (await ask("messages")).messages) {
        const text = To[0].Address === address ? (await ask(`message/${ID}`)).Text : "";
        if (text.includes(words)) return { text, link: text.match(/^http\S+/m)[0] };
      }
      await sleep(100);
    }
    assert.fail(`no mail to ${address} says ${words}`);
  };
}
