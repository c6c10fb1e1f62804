package dev.darban.local.aws;

import java.net.URI;
import java.util.Map;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.client.builder.AwsSyncClientBuilder;
import software.amazon.awssdk.http.apache.ApacheHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.sqs.SqsClient;

/** Where the stand-ins listen. Whatever talks to them has dummy credentials and cannot fall back on a real account. */
public record Endpoints(String dynamoDb, String sqs, String secretsManager) {
    public static final String REGION = "us-east-1";

    private static final String CREDENTIAL = "local";

    public static Endpoints allAt(String url) {
        return new Endpoints(url, url, url);
    }

    public Map<String, String> environment() {
        return Map.of(
                "AWS_ENDPOINT_URL_DYNAMODB", dynamoDb,
                "AWS_ENDPOINT_URL_SQS", sqs,
                "AWS_ENDPOINT_URL_SECRETS_MANAGER", secretsManager,
                "AWS_ENDPOINT_URL", dynamoDb,
                "AWS_REGION", REGION,
                "AWS_ACCESS_KEY_ID", CREDENTIAL,
                "AWS_SECRET_ACCESS_KEY", CREDENTIAL,
                "AWS_EC2_METADATA_DISABLED", "true");
    }

    public DynamoDbClient dynamoDbClient() {
        return client(DynamoDbClient.builder(), dynamoDb);
    }

    public SqsClient sqsClient() {
        return client(SqsClient.builder(), sqs);
    }

    public static <B extends AwsClientBuilder<B, C> & AwsSyncClientBuilder<B, C>, C> C client(B builder, String url) {
        return builder.endpointOverride(URI.create(url))
                .region(Region.of(REGION))
                .credentialsProvider(
                        StaticCredentialsProvider.create(AwsBasicCredentials.create(CREDENTIAL, CREDENTIAL)))
                .httpClientBuilder(ApacheHttpClient.builder().maxConnections(128))
                .build();
    }
}
