package dev.darban.core.provider.meta;

import static dev.darban.core.provider.meta.Bodies.entry;
import static dev.darban.core.provider.meta.Bodies.messages;
import static dev.darban.core.provider.meta.Bodies.messaging;
import static dev.darban.core.provider.meta.Bodies.whatsApp;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.darban.core.Rig;
import dev.darban.core.delivery.Deliveries;
import dev.darban.core.event.Events;
import dev.darban.core.job.Job;
import dev.darban.core.provider.Fact;
import dev.darban.core.text.Ids;
import dev.darban.core.text.Json;
import dev.darban.core.text.UnreadableException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One fact is one event, two facts are two, and what release 0.1.0 stored is not delivered again. */
class IdentityTest {
    private static final String ERROR = "{'code':131035}";

    private final Rig rig = new Rig();
    private final Events events = new Events(rig.storage.jobs(), rig.storage.queue(), rig::now);

    private List<JsonNode> receive(String... bodies) {
        for (String body : bodies) {
            rig.post("meta", body);
            rig.drain();
        }
        return rig.inbox.events();
    }

    /** Stores an event as 0.1.0 did, under an identity within the scope of {@link Bodies}. */
    private void stored(String data, String... identity) {
        Fact fact = new Fact(
                List.of(identity),
                "meta.old.event",
                Rig.json(data),
                Json.object(),
                List.of(),
                new Fact.Handling.Deliver());
        events.enqueue(events.draft(fact, new Events.Origin("meta", "dlv_" + Ids.random(), rig.now())));
    }

    private static String canonical(String json) {
        return Json.canonical(Rig.json(json));
    }

    @Test
    void tapsThatShareAMidAreEventsOfTheirOwnAndTheFirstKeepsItsId() throws UnreadableException {
        String tap = "'postback':{'mid':'card','payload':'%s'}";
        String again = messaging("page", 3, tap.formatted("A"));
        assertThat(receive(
                        messaging("page", 1, tap.formatted("A")),
                        messaging("page", 1, tap.formatted("B")),
                        again,
                        again + " "))
                .hasSize(3);
        assertThat(Bodies.split(again).get(0).identity())
                .containsExactly("page", "7", "", "messaging", "postback", "card");
    }

    @Test
    void aRefundThatSharesItsPaymentsStatusIsAnEventAndNoneHasAMessagesState() {
        String status = "'statuses':[{'id':'p','status':'captured','type':'payment','payment':{%s}}]";
        String refund = whatsApp("messages", status.formatted("'refunds':[{'id':'r'}]"));
        assertThat(receive(whatsApp("messages", status.formatted("")), refund, refund + " "))
                .hasSize(2)
                .noneMatch(event -> event.has("subject"));
    }

    @Test
    void aCopyWithAFreshMediaUrlOrAnotherNameForItsSenderIsNoSecondMessage() {
        String image = "{'id':'m','from':'1',%s'type':'image','image':{'id':'9','url':'%s'}}";
        assertThat(receive(
                        messages(image.formatted("", "a")), messages(image.formatted("'from_user_id':'IR.1',", "b"))))
                .hasSize(1);
    }

    @Test
    void everyUndatedErrorIsAnEventAndSplittingAgainAddsNone() {
        String twice = whatsApp("messages", "'errors':[" + ERROR + "," + ERROR + "]");
        List<String> deliveries = Stream.of(twice, twice)
                .map(body -> rig.post("meta", body).headers().get("X-Correlation-Id"))
                .toList();
        assertThat(rig.drain()).hasSize(4);
        deliveries.forEach(id -> splitAgain(rig.job(id)));
        assertThat(rig.drain()).hasSize(4);
    }

    @Test
    void anErrorBesideADatedItemIsNewInAnotherDeliveryButNotInARetry() {
        String call = "'calls':[{'id':'%s','event':'terminate','timestamp':'1'}],'errors':[" + ERROR + "]";
        String first = whatsApp("calls", call.formatted("a"));
        assertThat(receive(first, first, whatsApp("calls", call.formatted("b"))))
                .hasSize(4);
    }

    @ParameterizedTest
    @CsvSource({
        "smb_app_state_sync, state_sync, smb_app_state_sync",
        "group_lifecycle_update, groups, group_lifecycle_update",
        "user_id_update, user_id_update, user_id_update",
        "automatic_events, automatic_events, automatic_events",
        "messages, user_actions, user_actions"
    })
    void aRebatchedItemComesOnce(String field, String list, String kind) {
        assertThat(receive(
                        whatsApp(field, "'" + list + "':[{'n':1},{'n':2}]"),
                        whatsApp(field, "'" + list + "':[{'n':2}]")))
                .allMatch(event -> event.path("type").asText().equals("meta.whatsapp." + kind))
                .extracting(event -> event.at("/data/n").asInt())
                .containsExactlyInAnyOrder(1, 2);
    }

    @Test
    void aListThatWasStoredWholeIsNotDeliveredAgainInParts() {
        String list = "'state_sync':[{'n':1},{'n':2}]";
        String value = "{'messaging_product':'whatsapp','metadata':{'phone_number_id':'8'}," + list + "}";
        stored(value, "whatsapp_business_account", "7", "", "smb_app_state_sync", canonical(value), "");
        assertThat(receive(whatsApp("smb_app_state_sync", list)))
                .extracting(event -> event.path("type").asText())
                .containsExactly("meta.old.event");
    }

    @Test
    void aCommentThatWasStoredAsUnknownIsNotDeliveredAgain() {
        String change = "'field':'comments','value':{'id':'c'}";
        String whole = "{'id':'7','time':1," + change + "}";
        stored(whole, "instagram", "7", "", "unknown", "", canonical(whole), "1");
        assertThat(receive(entry("instagram", 1, change)))
                .extracting(event -> event.path("type").asText())
                .containsExactly("meta.old.event");
    }

    private void splitAgain(Job delivery) {
        try {
            for (Fact fact :
                    Deliveries.facts(delivery.header(), rig.storage.jobs().payload(delivery))) {
                events.create(fact, Events.Origin.of(delivery.header()), events::enqueue);
            }
        } catch (UnreadableException e) {
            throw new AssertionError(e);
        }
    }
}
