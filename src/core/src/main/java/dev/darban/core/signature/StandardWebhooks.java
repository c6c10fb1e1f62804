package dev.darban.core.signature;

/** The Standard Webhooks scheme, which Darban signs its own requests with. */
public final class StandardWebhooks {
    public static final Scheme SCHEME = Scheme.sha256(
                    Field.header("webhook-signature").listedBy(" ").after("v1,"), Encoding.BASE64)
            .signing("{id}.{timestamp}.{body}", Field.header("webhook-timestamp"))
            .withId(Field.header("webhook-id"))
            .keyed(KeyFormat.WHSEC);

    private StandardWebhooks() {}
}
