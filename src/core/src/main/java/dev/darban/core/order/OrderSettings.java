package dev.darban.core.order;

import dev.darban.core.provider.Sources;
import dev.darban.core.settings.Secret;
import dev.darban.core.settings.Values;
import java.util.List;

/**
 * @param tokens the bearer token of {@code /orders}, then the previous one
 * @param local whether the status URLs are plain http
 */
public record OrderSettings(List<Secret> tokens, Sources sources, boolean local) {
    public static OrderSettings read(Values orders, Sources sources) {
        return new OrderSettings(orders.secrets("TOKEN", token -> {}), sources, orders.isLocal());
    }
}
