package dev.darban.cli;

import static java.util.Objects.requireNonNullElse;

import dev.darban.cli.dev.DataDirectory;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.cloudformation.CloudFormationClient;
import software.amazon.awssdk.services.cloudformation.model.CloudFormationException;
import software.amazon.awssdk.services.cloudformation.model.Output;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.secretsmanager.SecretsManagerClient;
import software.amazon.awssdk.services.sqs.SqsClient;

/** The options that say which deployment a command works on. */
public final class Target {
    @Option(
            names = "--stack",
            paramLabel = "NAME",
            description = "A deployed stack, reached with your AWS credentials.")
    private @Nullable String stack;

    @Option(names = "--data", paramLabel = "DIR", description = "A running darban dev, by its data (default: .darban).")
    private @Nullable Path data;

    public Deployment open() {
        if (stack != null && data != null) {
            throw Failure.usage("give --stack or --data, not both");
        }
        return stack == null
                ? new DataDirectory(requireNonNullElse(data, DataDirectory.DEFAULT)).runningDeployment()
                : deployed(stack);
    }

    private static Deployment deployed(String stack) {
        try (CloudFormationClient cloudFormation = CloudFormationClient.create()) {
            return new Deployment(
                    outputs(cloudFormation, stack),
                    DynamoDbClient::create,
                    SqsClient::create,
                    SecretsManagerClient::create);
        }
    }

    static Map<String, String> outputs(CloudFormationClient cloudFormation, String stack) {
        try {
            return cloudFormation.describeStacks(request -> request.stackName(stack)).stacks().stream()
                    .flatMap(found -> found.outputs().stream())
                    .collect(Collectors.toMap(Output::outputKey, Output::outputValue));
        } catch (CloudFormationException e) {
            // CloudFormation has this one code for a name that is unknown and for one that is malformed.
            if (!"ValidationError".equals(e.awsErrorDetails().errorCode())) {
                throw e;
            }
            throw Failure.unreachable("there is no stack " + stack + " in "
                    + cloudFormation.serviceClientConfiguration().region()
                    + Names.nearest(stack, stackNames(cloudFormation))
                            .map(Names::didYouMean)
                            .orElse("")
                    + "; check --stack and the region");
        }
    }

    /** Empty for an operator who may not list them. */
    private static List<String> stackNames(CloudFormationClient cloudFormation) {
        try {
            return cloudFormation.describeStacks().stacks().stream()
                    .map(found -> found.stackName())
                    .toList();
        } catch (SdkException e) {
            return List.of();
        }
    }
}
