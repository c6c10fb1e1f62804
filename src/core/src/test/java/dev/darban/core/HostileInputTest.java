package dev.darban.core;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.job.JobState;
import dev.darban.core.job.JobSummary;
import dev.darban.core.text.Json;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class HostileInputTest {
    private static final String MESSAGE =
            "{\n  \"object\": \"page\",\n  \"entry\": [{\"id\": \"1\", \"messaging\": [{\"message\": {\"mid\": \"m\", \"text\": \"سلام\"}}]}]\n}";
    private final Rig rig = new Rig("SOURCES_GITHUB_SECRET", Rig.SECRET);

    static Stream<Arguments> pastALimit() {
        return Stream.of(
                Arguments.of("flux", "nests", "[".repeat(2_000_000)),
                Arguments.of("flux", "Number value length", "1".repeat(4_000_000)),
                Arguments.of("flux", "Name length", "{'" + "k".repeat(4_000_000) + "':1}"),
                Arguments.of("flux", "Token count", "[" + "0,".repeat(2_000_000) + "0]"),
                Arguments.of("meta", "50000 items", "{'entry':[{'messaging':[" + "0,".repeat(1_000_000) + "0]}]}"),
                Arguments.of(
                        "meta",
                        "64 MiB",
                        "{'object':'page','entry':[{'time':'" + "9".repeat(2_000_000) + "','messaging':["
                                + "0,".repeat(40_000) + "0]}]}"),
                Arguments.of("github", "10000 fields", "a=1" + "&a".repeat(2_000_000)));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("pastALimit")
    void aBodyPastALimitIsKeptAndDiesWithTheLimitNamed(String source, String limit, String body) {
        assertThat(rig.post(source, body).status()).isLessThan(300);
        assertThat(rig.drain()).isEmpty();
        assertThat(rig.jobs(JobState.DEAD))
                .singleElement()
                .extracting(JobSummary::reason)
                .asString()
                .contains("past a limit", limit)
                .hasSizeLessThan(300);
    }

    @Test
    void hugeIdsAndNumbersAndDeepValuesWithinTheLimitsAreDelivered() {
        String id = "i".repeat(1_000_000);
        rig.post(
                "flux",
                "d".repeat(10_000),
                Rig.bytes("[".repeat(Json.MAX_DEPTH) + "1e999999999" + "]".repeat(Json.MAX_DEPTH)));
        rig.post(
                "coinland",
                "{'event_id':'" + id + "','type':'payout.completed','kind':'payout','reference_id':'" + id + "'}");
        rig.post(
                "meta",
                "{'object':'page','entry':[{'messaging':[{'timestamp':9223372036854775807,'sender':{'id':'" + id
                        + "'},'message':{'mid':'" + id + "'}}]}]}");
        assertThat(rig.drain()).hasSize(3);
    }

    @Test
    void aBodyAsPeopleSaveItGivesTheSameEvent() {
        List<JsonNode> events = Stream.of(
                        MESSAGE,
                        "\uFEFF" + MESSAGE,
                        MESSAGE.replace("\n", "\r\n") + "\r\n",
                        MESSAGE.replaceAll("\\s", ""),
                        MESSAGE.replace("س", "\\u0633"))
                .map(body -> {
                    Rig fresh = new Rig();
                    fresh.post("meta", body);
                    return (JsonNode) ((ObjectNode) fresh.drain().get(0)).without("correlation_id");
                })
                .toList();
        assertThat(events).containsOnly(events.get(0));
    }
}
