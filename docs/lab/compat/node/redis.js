// @ts-check
// Talks to the server on the given port with npm's `redis`, and prints what it saw.
import { createClient } from "redis";

const client = await createClient({ url: `redis://127.0.0.1:${process.argv[2]}` }).connect();
const other = await client.duplicate().connect();

await client.set("greeting", "hello\r\nthere", { expiration: { type: "EX", value: 60 } });
const value = await client.get("greeting");
const missing = (await client.get("nothing")) === null;
const counts = await client.multi().incr("n").incr("n").exec();

const expired = (await other.blPop("jobs", 0.01)) === null;
const waiting = other.blPop("jobs", 0);
while (!(await client.info("clients")).includes("blocked_clients:1"));
await client.rPush("jobs", "first");
const job = await waiting;

/** @type {string} */
const message = await new Promise((resolve) => {
  other.subscribe("news", resolve).then(() => client.publish("news", "extra"));
});

await Promise.all([client.close(), other.close()]);
console.log(JSON.stringify({ value, missing, counts, message, popped: [job?.key, job?.element], expired }));
