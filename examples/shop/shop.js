// A shop with one product, from checkout to shipping, on darban dev's sandbox. It keeps its orders in memory.
const { createHmac, randomUUID, timingSafeEqual } = require("node:crypto");
const { readFileSync } = require("node:fs");
const http = require("node:http");
const { buffer } = require("node:stream/consumers");

const { WEBHOOK_SECRET, DARBAN_ORDERS_TOKEN, DARBAN = "http://127.0.0.1:8080", PORT = 3000 } = process.env;
const PRICE = { currency: "USDT", total: "25.00" };
const orders = new Map();

async function call(method, path, body, headers) {
  const answer = await fetch(DARBAN + path, { method, headers, body: JSON.stringify(body), signal: AbortSignal.timeout(10_000) });
  if (!answer.ok) throw new Error(`${method} ${path}: ${answer.status} ${await answer.text()}`);
  return answer.json();
}

async function checkOut() {
  const reference = randomUUID();
  // In production this call goes to Coinland's API, with your API key.
  const session = await call("POST", "/sandbox/sessions", { reference_id: reference, currency: PRICE.currency, amount: PRICE.total });
  const order = await call("PUT", `/orders/${reference}`, { ...PRICE, session_id: session.id }, { Authorization: `Bearer ${DARBAN_ORDERS_TOKEN}` });
  orders.set(reference, { session: session.id, statusUrl: order.status_url, shipped: false });
  return reference;
}

function isSigned(headers, body) {
  const key = Buffer.from(WEBHOOK_SECRET.replace("whsec_", ""), "base64");
  const expected = createHmac("sha256", key).update(`${headers["webhook-id"]}.${headers["webhook-timestamp"]}.`).update(body).digest();
  const offered = (headers["webhook-signature"] ?? "").split(" ").map((each) => Buffer.from(each.replace("v1,", ""), "base64"));
  return Math.abs(Date.now() / 1000 - headers["webhook-timestamp"]) <= 300
    && offered.some((each) => each.length === expected.length && timingSafeEqual(each, expected));
}

// An event can come twice, so the order remembers that it was shipped. A real shop does that in its database.
function ship({ type, data }) {
  const order = type === "coinland.order.paid" && orders.get(data.reference_id);
  if (order && !order.shipped) {
    order.shipped = true;
    console.log(`shipping ${data.reference_id}`);
  }
}

const page = (html) => [200, { "Content-Type": "text/html; charset=utf-8" }, `<!doctype html><title>Shop</title>${html}`];
const redirect = (path) => [303, { Location: path }];

async function route(request) {
  const [, step, reference] = request.url.split("/");
  const order = orders.get(reference);
  switch (`${request.method} /${step}${order ? "/order" : ""}`) {
    case "GET /":
      return page(`<form method="post" action="/checkout">A box of tea, ${PRICE.total} ${PRICE.currency} <button>Buy</button></form>`);
    case "POST /checkout":
      return redirect(`/pay/${await checkOut()}`);
    // These two stand in for Coinland's payment page.
    case "GET /pay/order":
      return page('<form method="post"><button id="pay">Pay in the sandbox</button></form>');
    case "POST /pay/order":
      await call("POST", `/sandbox/sessions/${order.session}/pay`, {});
      return redirect(`/return/${reference}`);
    case "GET /return/order":
      return page(`<p id="status">Waiting for your payment…</p><script src="/return.js"></script><script>
        awaitPayment(${JSON.stringify(order.statusUrl)}).then((text) => (document.querySelector("#status").textContent = text));
      </script>`);
    case "GET /return.js":
      return [200, { "Content-Type": "text/javascript" }, readFileSync(`${__dirname}/return.js`)];
    case "POST /events": {
      const body = await buffer(request);
      if (!isSigned(request.headers, body)) return [401];
      ship(JSON.parse(body));
      return [204];
    }
    default:
      return [404];
  }
}

const server = http.createServer(async (request, response) => {
  const [status, headers, body] = await route(request).catch((error) => (console.error(error), [500]));
  response.writeHead(status, headers).end(body);
});
server.listen(PORT, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
