package dev.darban.core.signature;

/** The Standard Webhooks scheme, which Darban signs its own requests with. */
public final class StandardWebhooks {
    public static final Field ID = Field.header("webhook-id", "svix-id");

    public static final Scheme SCHEME = Scheme.sha256(
                    Field.header("webhook-signature", "svix-signature")
                            .listedBy(" ")
                            .after("v1,"),
                    Encoding.BASE64)
            .signing("{id}.{timestamp}.{body}", Field.header("webhook-timestamp", "svix-timestamp"))
            .withId(ID)
            .keyed(KeyFormat.WHSEC);

    private StandardWebhooks() {}
}
