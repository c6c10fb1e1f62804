// The yardstick: the Coinland receiver that one would write in Node.js instead.
const { createHash, createHmac, timingSafeEqual } = require("node:crypto");
const http = require("node:http");
const { DynamoDBClient, PutItemCommand } = require("@aws-sdk/client-dynamodb");
const { SQSClient, SendMessageCommand } = require("@aws-sdk/client-sqs");

const { DARBAN_TABLE, DARBAN_QUEUE_URL, DARBAN_SOURCES_COINLAND_SECRET, AWS_LAMBDA_RUNTIME_API } = process.env;
const dynamoDb = new DynamoDBClient();
const sqs = new SQSClient();

async function handler(event) {
  const body = Buffer.from(event.body, event.isBase64Encoded ? "base64" : "utf8");
  const { t, v1 = "" } = Object.fromEntries(event.headers["x-pay-signature"].split(",").map((part) => part.split("=")));
  const expected = createHmac("sha256", DARBAN_SOURCES_COINLAND_SECRET).update(`${t}.`).update(body).digest();
  const offered = Buffer.from(v1, "hex");
  const isFresh = Math.abs(Date.now() / 1000 - t) <= 300;
  if (!isFresh || offered.length !== expected.length || !timingSafeEqual(offered, expected)) return { statusCode: 400 };

  const id = createHash("sha256").update(body).digest("hex");
  try {
    await dynamoDb.send(new PutItemCommand({
      TableName: DARBAN_TABLE,
      Item: { pk: { S: id }, at: { N: String(Date.now()) }, body: { B: body } },
      ConditionExpression: "attribute_not_exists(pk)",
    }));
    await sqs.send(new SendMessageCommand({ QueueUrl: DARBAN_QUEUE_URL, MessageBody: JSON.stringify({ id }) }));
  } catch (error) {
    if (error.name !== "ConditionalCheckFailedException") throw error;
  }
  console.log(JSON.stringify({ step: "accepted", id }));
  return { statusCode: 200 };
}

// The least that a Runtime API client can do. Lambda's own Node.js runtime loads more.
function runtime(method, path, body) {
  return new Promise((resolve, reject) => {
    http.request(`http://${AWS_LAMBDA_RUNTIME_API}/2018-06-01/runtime/invocation/${path}`, { method }, (answer) => {
      const chunks = [];
      answer.on("data", (chunk) => chunks.push(chunk));
      answer.on("end", () => resolve({ id: answer.headers["lambda-runtime-aws-request-id"], text: Buffer.concat(chunks) }));
    }).on("error", reject).end(body);
  });
}

(async () => {
  for (;;) {
    const { id, text } = await runtime("GET", "next");
    await runtime("POST", `${id}/response`, JSON.stringify(await handler(JSON.parse(text))));
  }
})();
