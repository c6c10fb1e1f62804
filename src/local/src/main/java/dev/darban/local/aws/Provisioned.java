package dev.darban.local.aws;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.local.Template;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeDefinition;
import software.amazon.awssdk.services.dynamodb.model.GlobalSecondaryIndex;
import software.amazon.awssdk.services.dynamodb.model.KeySchemaElement;
import software.amazon.awssdk.services.dynamodb.model.Projection;
import software.amazon.awssdk.services.dynamodb.model.ResourceInUseException;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;

/** The table and queues of template.yaml, created on stand-ins. */
public record Provisioned(String table, String queueUrl, String priorityQueueUrl, String backlogQueueUrl) {

    /** Keeps a table of this name if there is one. */
    public static Provisioned create(Template template, DynamoDbClient dynamoDb, SqsClient sqs, String name) {
        createTable(template.properties("Table"), dynamoDb, name);
        String deadLetters =
                sqs.createQueue(request -> request.queueName(name + "-dead")).queueUrl();
        String deadLetterArn = sqs.getQueueAttributes(
                        request -> request.queueUrl(deadLetters).attributeNames(QueueAttributeName.QUEUE_ARN))
                .attributes()
                .getOrDefault(QueueAttributeName.QUEUE_ARN, "");
        return new Provisioned(
                name,
                createQueue(template.properties("Queue"), deadLetterArn, sqs, name),
                createQueue(template.properties("PriorityQueue"), deadLetterArn, sqs, name + "-priority"),
                createQueue(template.properties("BacklogQueue"), deadLetterArn, sqs, name + "-backlog"));
    }

    public List<String> queueUrls() {
        return List.of(queueUrl, priorityQueueUrl, backlogQueueUrl);
    }

    public Map<String, String> environment() {
        return Map.of(
                "DARBAN_TABLE",
                table,
                "DARBAN_QUEUE_URL",
                queueUrl,
                "DARBAN_PRIORITY_QUEUE_URL",
                priorityQueueUrl,
                "DARBAN_BACKLOG_QUEUE_URL",
                backlogQueueUrl);
    }

    private static String createQueue(JsonNode queue, String deadLetterArn, SqsClient sqs, String name) {
        Map<QueueAttributeName, String> attributes = new HashMap<>();
        attributes.put(
                QueueAttributeName.VISIBILITY_TIMEOUT,
                queue.required("VisibilityTimeout").asText());
        if (queue.get("RedrivePolicy") instanceof ObjectNode redrive) {
            attributes.put(
                    QueueAttributeName.REDRIVE_POLICY,
                    redrive.deepCopy().put("deadLetterTargetArn", deadLetterArn).toString());
        }
        return sqs.createQueue(request -> request.queueName(name).attributes(attributes))
                .queueUrl();
    }

    private static void createTable(JsonNode table, DynamoDbClient dynamoDb, String name) {
        try {
            dynamoDb.createTable(request -> request.tableName(name)
                    .billingMode(table.required("BillingMode").asText())
                    .attributeDefinitions(each(table.required("AttributeDefinitions"), Provisioned::attribute))
                    .keySchema(each(table.required("KeySchema"), Provisioned::key))
                    .globalSecondaryIndexes(each(table.required("GlobalSecondaryIndexes"), Provisioned::index)));
        } catch (ResourceInUseException exists) {
            return;
        }
        dynamoDb.waiter()
                .waitUntilTableExists(
                        request -> request.tableName(name),
                        waiter -> waiter.maxAttempts(500).backoffStrategyV2(attempt -> Duration.ofMillis(20)));
    }

    private static AttributeDefinition attribute(JsonNode attribute) {
        return AttributeDefinition.builder()
                .attributeName(attribute.required("AttributeName").asText())
                .attributeType(attribute.required("AttributeType").asText())
                .build();
    }

    private static KeySchemaElement key(JsonNode key) {
        return KeySchemaElement.builder()
                .attributeName(key.required("AttributeName").asText())
                .keyType(key.required("KeyType").asText())
                .build();
    }

    private static GlobalSecondaryIndex index(JsonNode index) {
        List<String> projected = each(index.at("/Projection/NonKeyAttributes"), JsonNode::asText);
        return GlobalSecondaryIndex.builder()
                .indexName(index.required("IndexName").asText())
                .keySchema(each(index.required("KeySchema"), Provisioned::key))
                .projection(Projection.builder()
                        .projectionType(index.at("/Projection/ProjectionType").asText())
                        .nonKeyAttributes(projected.isEmpty() ? null : projected)
                        .build())
                .build();
    }

    private static <T> List<T> each(JsonNode list, Function<JsonNode, T> convert) {
        return list.valueStream().map(convert).toList();
    }
}
