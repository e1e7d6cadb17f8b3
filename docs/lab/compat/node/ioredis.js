// @ts-check
// Talks to the server on the given port with ioredis, and prints what it saw.
import { once } from "node:events";
import { Redis } from "ioredis";

const client = new Redis(Number(process.argv[2]), "127.0.0.1");
const other = client.duplicate();

await client.set("greeting", "hello\r\nthere", "EX", 60);
const value = await client.get("greeting");
const missing = (await client.get("nothing")) === null;
const results = await client.multi().incr("n").incr("n").exec();
const counts = results?.map(([, count]) => count);

const expired = (await other.blpop("jobs", 0.01)) === null;
const waiting = other.blpop("jobs", 0);
while (!(await client.info("clients")).includes("blocked_clients:1"));
await client.rpush("jobs", "first");
const popped = await waiting;

await other.subscribe("news");
const [[, message]] = await Promise.all([once(other, "message"), client.publish("news", "extra")]);

await Promise.all([client.quit(), other.quit()]);
console.log(JSON.stringify({ value, missing, counts, message, popped, expired }));
