package dev.darban.core.settings;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;

/** Checks the URLs that Darban sends events and keys to. */
public final class Urls {
    private Urls() {}

    /** Plain http is for {@code darban dev} alone. */
    public static URI parse(String text, boolean local) {
        try {
            URI url = new URI(text);
            String scheme = String.valueOf(url.getScheme()).toLowerCase(Locale.ROOT);
            if (!scheme.equals("https") && !(local && scheme.equals("http"))) {
                throw new IllegalArgumentException("must start with https://");
            }
            if (url.getHost() == null || url.getRawUserInfo() != null) {
                throw new IllegalArgumentException("must name a host in ASCII, with no user or password before it");
            }
            return URI.create(url.toASCIIString());
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException("is not a URL: " + e.getReason());
        }
    }
}
