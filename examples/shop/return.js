// The return page's script. It polls an order's status_url until the order is settled.
const FINAL = {
  paid: "Thank you. Your order is paid.",
  cancelled: "This order was cancelled.",
  expired: "The time to pay ran out. Please check out again.",
  underpaid: "Your payment was less than the total. We will be in touch.",
  mismatch: "Your payment was in another currency. We will be in touch.",
  needs_review: "We are checking your payment, and will be in touch.",
};

async function awaitPayment(statusUrl, { timeout = 5000, pause = 2000, giveUpAfter = 30 * 60_000 } = {}) {
  for (const end = Date.now() + giveUpAfter; Date.now() < end; ) {
    try {
      // Without the timeout, one request that hangs would stop the polling for good.
      const answer = await fetch(statusUrl, { signal: AbortSignal.timeout(timeout) });
      if (answer.status === 404) return "We cannot find this order.";
      const { status } = await answer.json();
      if (Object.hasOwn(FINAL, status)) return FINAL[status];
    } catch {
      // A failed request says nothing about the order, so it is made again.
    }
    await new Promise((wake) => setTimeout(wake, pause));
  }
  return "We have not seen your payment yet. Reload this page to look again.";
}
