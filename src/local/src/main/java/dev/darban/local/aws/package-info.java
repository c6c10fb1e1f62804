/** Stand-ins for DynamoDB, SQS and Secrets Manager, set up from template.yaml. */
@NullMarked
package dev.darban.local.aws;

import org.jspecify.annotations.NullMarked;
