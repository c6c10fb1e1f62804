package dev.darban.receiver;

import io.quarkus.runtime.ImageMode;
import io.smallrye.config.ConfigSourceInterceptor;
import io.smallrye.config.ConfigSourceInterceptorContext;
import io.smallrye.config.ConfigValue;
import jakarta.annotation.Priority;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/**
 * Shortens a cold start. Quarkus walks the names of all its settings many times as it starts, and most are defaults in
 * these groups. They are left out of the list, but are still found by name. Only a setting with a key of its own, such
 * as {@code quarkus.http.header."X".value}, would be missed.
 */
@Priority(0)
public class ConfigNameFilter implements ConfigSourceInterceptor {
    private static final List<String> UNLISTED = List.of(
            "quarkus.http.",
            "quarkus.management.",
            "quarkus.tls.",
            "quarkus.vertx.",
            "quarkus.dynamodb.",
            "quarkus.sqs.");

    @Override
    public ConfigValue getValue(ConfigSourceInterceptorContext context, String name) {
        return context.proceed(name);
    }

    @Override
    public Iterator<String> iterateNames(ConfigSourceInterceptorContext context) {
        // A build records only the settings that are listed.
        if (ImageMode.current() != ImageMode.NATIVE_RUN) {
            return context.iterateNames();
        }
        List<String> names = new ArrayList<>();
        context.iterateNames().forEachRemaining(names::add);
        names.removeIf(ConfigNameFilter::isUnlisted);
        return names.iterator();
    }

    private static boolean isUnlisted(String name) {
        for (String group : UNLISTED) {
            if (name.startsWith(group)) {
                return true;
            }
        }
        return false;
    }
}
