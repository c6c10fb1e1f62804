AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: Darban, a webhook receiver that loses nothing

Globals:
  Function:
    Runtime: provided.al2023
    Handler: bootstrap
    # native-build.sh builds for this architecture: x86_64 or arm64.
    Architectures: [x86_64]
    Environment:
      Variables:
        DARBAN_TABLE: !Ref Table
        DARBAN_QUEUE_URL: !Ref Queue

Resources:
  Api:
    Type: AWS::Serverless::HttpApi

  Receiver:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: src/receiver/target/function.zip
      MemorySize: 512
      Timeout: 10
      Policies:
        - DynamoDBWritePolicy: {TableName: !Ref Table}
        - SQSSendMessagePolicy: {QueueName: !GetAtt Queue.QueueName}
      Events:
        Requests:
          Type: HttpApi
          Properties:
            ApiId: !Ref Api

  Worker:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: src/worker/target/function.zip
      MemorySize: 1024
      Timeout: 60
      Policies:
        - DynamoDBCrudPolicy: {TableName: !Ref Table}
        - SQSPollerPolicy: {QueueName: !GetAtt Queue.QueueName}
        - SQSSendMessagePolicy: {QueueName: !GetAtt Queue.QueueName}
        - SQSSendMessagePolicy: {QueueName: !GetAtt DeadLetterQueue.QueueName}
      Events:
        Messages:
          Type: SQS
          Properties:
            Queue: !GetAtt Queue.Arn
            BatchSize: 10
            FunctionResponseTypes: [ReportBatchItemFailures]
        Tick:
          Type: Schedule
          Properties:
            Schedule: rate(1 minute)

  Table:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: lane, AttributeType: S}
        - {AttributeName: at, AttributeType: "N"}
        - {AttributeName: alias1, AttributeType: S}
        - {AttributeName: alias2, AttributeType: S}
        - {AttributeName: alias3, AttributeType: S}
      KeySchema:
        - {AttributeName: pk, KeyType: HASH}
      GlobalSecondaryIndexes:
        - IndexName: lanes
          KeySchema:
            - {AttributeName: lane, KeyType: HASH}
            - {AttributeName: at, KeyType: RANGE}
          Projection:
            ProjectionType: INCLUDE
            NonKeyAttributes: [source, type, correlation, reason, sweepAt]
        - IndexName: alias1
          KeySchema: [{AttributeName: alias1, KeyType: HASH}]
          Projection: {ProjectionType: KEYS_ONLY}
        - IndexName: alias2
          KeySchema: [{AttributeName: alias2, KeyType: HASH}]
          Projection: {ProjectionType: KEYS_ONLY}
        - IndexName: alias3
          KeySchema: [{AttributeName: alias3, KeyType: HASH}]
          Projection: {ProjectionType: KEYS_ONLY}
      TimeToLiveSpecification: {AttributeName: expires, Enabled: true}
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}

  Queue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      MessageRetentionPeriod: 345600
      # Six times the worker's timeout, as AWS advises.
      VisibilityTimeout: 360
      RedrivePolicy:
        deadLetterTargetArn: !GetAtt DeadLetterQueue.Arn
        maxReceiveCount: 60

  DeadLetterQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      MessageRetentionPeriod: 1209600
