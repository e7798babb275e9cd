// Talks to `covpath serve`.
"use strict";

/**
 * @param {string} path
 * @param {object} body
 * @returns {Promise<any>}
 */
async function request(path, body) {
  const response = await fetch(path, {
    method: "POST", headers: {"Content-Type": "application/json"}, body: JSON.stringify(body),
  }).catch(() => null);
  if (!response?.ok) {
    throw new Error("The server does not answer. Start `covpath serve` again, and open its new address.");
  }
  const reply = await response.json();
  if (reply.error) {
    throw new Error(reply.error);
  }
  return reply;
}

/** Queries go out one after the other, so that the server ends up with the last. */
let lastQuery = Promise.resolve();

/**
 * Gives each better answer, until the last or until `isWanted` fails.
 * @param {{function: string, points: string[], ordered: boolean, longer: boolean}} query
 * @param {() => boolean} isWanted
 * @returns {AsyncGenerator<Answer>}
 */
async function* answersTo(query, isWanted) {
  const sent = lastQuery.then(() => isWanted() && request("query", query));
  lastQuery = sent.then(() => {}, () => {});
  for (let answer = await sent; isWanted();) {
    yield answer;
    if (!answer.stage) {
      return;
    }
    answer = await request("answer", {serial: answer.serial, version: answer.version});
  }
}

/**
 * @param {string} name
 * @param {string} text
 */
function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], {type: "text/plain"}));
  html("a", {href, download: name}).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
