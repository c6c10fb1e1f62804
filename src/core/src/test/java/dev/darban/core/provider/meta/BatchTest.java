package dev.darban.core.provider.meta;

import static dev.darban.core.provider.meta.Bodies.entry;
import static dev.darban.core.provider.meta.Bodies.messages;
import static dev.darban.core.provider.meta.Bodies.messaging;
import static dev.darban.core.provider.meta.Bodies.status;
import static dev.darban.core.provider.meta.Bodies.text;
import static dev.darban.core.provider.meta.Bodies.whatsApp;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.darban.core.Rig;
import dev.darban.core.job.JobState;
import dev.darban.core.provider.Fact;
import dev.darban.core.text.Json;
import dev.darban.core.text.UnreadableException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BatchTest {
    private static List<Fact> split(String body) throws UnreadableException {
        return Batch.split(Rig.json(body));
    }

    private static String id(String body) throws UnreadableException {
        return split(body).get(0).eventId("meta");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        page      | 'message':{'mid':'m','text':'x'}                   | messenger.message
        page      | 'message':{'mid':'m','is_echo':true}               | messenger.echo
        instagram | 'message':{'mid':'m','is_deleted':true}            | instagram.delete
        instagram | 'message_edit':{'mid':'m','num_edit':1,'text':'y'} | instagram.edit
        page      | 'reaction':{'mid':'m','action':'react'}            | messenger.reaction
        page      | 'delivery':{'mids':['a','b'],'watermark':5}        | messenger.delivery
        instagram | 'read':{'mid':'m'}                                 | instagram.read
        page      | 'postback':{'payload':'go'}                        | messenger.postback
        page      | 'referral':{'ref':'x'}                             | messenger.referral
        page      | 'message':'odd'                                    | messenger.unknown
        """)
    void aMessagingItemGetsItsType(String object, String fields, String type) throws UnreadableException {
        assertThat(split(messaging(object, 1, fields))).extracting(Fact::type).containsExactly("meta." + type);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        'changes':[{'field':'leadgen','value':{'leadgen_id':90071992547409931}}] | page.leadgen
        'changes':[{'field':'feed','value':{'item':'like','verb':'add'}}]        | page.feed
        'changes':[{'field':'name','value':'text'}]                              | page.name
        'changes':[{'field':'picture'}]                                          | page.picture
        'changed_fields':['about']                                               | page.changed_field
        'standby':[{'message':{'mid':'m'}}]                                      | messenger.standby_message
        'novelty':[1]                                                            | page.unknown
        """)
    void anyOtherEntryStillGetsAnEvent(String fields, String type) throws UnreadableException {
        assertThat(split(entry("page", 1, fields))).extracting(Fact::type).containsExactly("meta." + type);
    }

    @Test
    void oddItemsDoNotFailTheirNeighboursAndNothingIsDropped() throws UnreadableException {
        assertThat(split(whatsApp(
                        "messages",
                        "'messages':[7,{}," + text("m", "x")
                                + "],'statuses':[{'id':'m','status':'sent'}],'novelty':1")))
                .extracting(Fact::type)
                .containsExactly(
                        "meta.whatsapp.unknown",
                        "meta.whatsapp.unknown",
                        "meta.whatsapp.message",
                        "meta.whatsapp.status",
                        "meta.whatsapp.unknown");
    }

    @Test
    void anItemKeepsItsIdInAnyBatchAndAtAnyEntryTime() throws UnreadableException {
        assertThat(split(messages(text("other", "y"), text("m", "x"))).get(1).eventId("meta"))
                .isEqualTo(id(messages(text("m", "x"))));
        String lead = "'changes':[{'field':'leadgen','value':{'leadgen_id':'1'}}]";
        assertThat(id(entry("page", 1, lead))).isEqualTo(id(entry("page", 2, lead)));
    }

    @Test
    void differentFactsAboutOneThingHaveDifferentIds() throws UnreadableException {
        String like = "'changes':[{'field':'feed','value':{'item':'like','verb':'add','post_id':'p'}}]";
        assertThat(List.of(
                        id(status("m", "sent")),
                        id(status("m", "delivered")),
                        id(status("m", "read")),
                        id(messages("{'id':'m','type':'unsupported'}")),
                        id(messages("{'id':'m','type':'image'}")),
                        id(entry("page", 1, like)),
                        id(entry("page", 2, like))))
                .doesNotHaveDuplicates();
    }

    @Test
    void historyIsNeverTypedAsANewMessage() throws UnreadableException {
        assertThat(split(whatsApp(
                        "history",
                        "'history':[{'threads':[{'id':'98912','messages':[" + text("a", "x") + "," + text("b", "y")
                                + "]}]}]")))
                .extracting(Fact::type)
                .containsExactly("meta.whatsapp.history", "meta.whatsapp.history");
    }

    @Test
    void aPersonIsNamedByEveryIdentifierAndEachItemGetsItsOwnContact() throws UnreadableException {
        List<Fact> facts = split(whatsApp(
                "messages",
                "'contacts':[{'user_id':'IR.2','profile':{'username':'u'}},{'wa_id':'98912','user_id':'IR.1','profile':{'name':'سارا'}}],'messages':["
                        + text("a", "x") + ",{'id':'b','from_user_id':'IR.2'}]"));
        assertThat(facts.get(0).context().at("/contact/keys"))
                .isEqualTo(Rig.json("['whatsapp:user:IR.1','whatsapp:phone:98912']"));
        assertThat(facts.get(0).context().at("/contact/name").asText()).isEqualTo("سارا");
        assertThat(facts.get(1).context().at("/contact/ids")).isEqualTo(Rig.json("{'user_id':'IR.2','username':'u'}"));
        assertThat(facts.get(1).context().at("/conversation/key").asText()).isEqualTo("whatsapp:8:user:IR.2");
    }

    @Test
    void bothDirectionsShareAConversation() throws UnreadableException {
        String echo = entry(
                "page",
                1,
                "'messaging':[{'sender':{'id':'7'},'recipient':{'id':'55'},'message':{'mid':'e','is_echo':true}}]");
        assertThat(Stream.of(split(echo), split(messaging("page", 1, "'message':{'mid':'m'}")))
                        .map(facts ->
                                facts.get(0).context().at("/conversation/key").asText()))
                .containsOnly("messenger:7:user:55");
    }

    @Test
    void aThousandItemsInThreeMegabytesAreAllDeliveredAndOneRefusalHoldsUpNone() {
        Rig rig = new Rig();
        rig.inbox.refuses = event -> event.data().path("id").asText().equals("m0");
        assertThat(rig.post(
                                "meta",
                                messages(IntStream.range(0, 1000)
                                        .mapToObj(n -> text("m" + n, "سلام ".repeat(340)))
                                        .toArray(String[]::new)))
                        .status())
                .isEqualTo(200);
        assertThat(rig.drain()).hasSize(999);
        rig.inbox.refuses = event -> false;
        assertThat(rig.settle())
                .extracting(event -> event.at("/data/id").asText())
                .hasSize(1000)
                .doesNotHaveDuplicates();
    }

    /** Runs where a folder of real bodies is given: JSON files that map a case's name to a body. */
    @Test
    @EnabledIfEnvironmentVariable(named = "WHATSAPP_SAMPLES", matches = ".+")
    void realBodiesGiveEventsOfKnownKinds() throws IOException {
        List<JsonNode> bodies = new ArrayList<>();
        try (Stream<Path> files = Files.list(Path.of(System.getenv("WHATSAPP_SAMPLES")))) {
            for (Path file :
                    files.filter(each -> each.toString().endsWith(".json")).toList()) {
                Json.readTrusted(Files.readAllBytes(file)).forEach(bodies::add);
            }
        }
        assertThat(bodies).isNotEmpty().allSatisfy(body -> {
            Rig rig = new Rig();
            rig.post("meta", "id", Json.bytes(body));
            rig.drain();
            assertThat(rig.inbox.typesSeen()).anyMatch(type -> type.matches("meta\\.whatsapp\\.(?!unknown|error).+"));
            assertThat(rig.jobs(JobState.DEAD)).isEmpty();
        });
    }
}
