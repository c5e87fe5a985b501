AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: Threadbox, one inbox for a person and all their AI agents.

Parameters:
  PublicUrl:
    Type: String
    Default: ""
    AllowedPattern: "^(https://[^/]+)?$"
    Description: The address in links, if it is not the API's own. No trailing slash.
  PushContact:
    Type: String
    Default: ""
    AllowedPattern: "^((mailto:|https://)[^ <>]+)?$"
    Description: Whom a push service can contact, as a mailto or https address. By default, the app's own address.
  MailDomain:
    Type: String
    Default: ""
    AllowedPattern: "^[a-z0-9.-]*$"
    Description: A domain that SES is verified for, if mail is to be a channel.
  AlarmEmail:
    Type: String
    Default: ""
    Description: Who is mailed when an alarm goes off.
  SearchStorage:
    Type: Number
    Default: 2048
    MinValue: 512
    MaxValue: 10240
    Description: Megabytes of temporary disk for search indexes, which take about 1.2 KB for a post of 500 bytes.
  WaitPlaces:
    Type: Number
    Default: 0
    MinValue: 0
    MaxValue: 100
    Description: How many requests may wait at once, or 0 for any number. scripts/deploy fits it to the account's quota.
  MailMemory:
    Type: Number
    # The most that some new accounts allow, which no API tells.
    Default: 512
    MinValue: 512
    MaxValue: 10240
    Description: Megabytes of memory for the two functions that read whole mails.

Conditions:
  HasAlarmEmail: !Not [!Equals [!Ref AlarmEmail, ""]]
  HasFewFunctions: !Not [!Equals [!Ref WaitPlaces, "0"]]
  HasMailDomain: !Not [!Equals [!Ref MailDomain, ""]]
  HasPublicUrl: !Not [!Equals [!Ref PublicUrl, ""]]

Globals:
  Function:
    CodeUri: functions/
    Runtime: python3.13
    Architectures: [arm64]
    MemorySize: 512
    # Just under API Gateway's 30 seconds, and above the longest wait.
    Timeout: 29
    Layers: [!Ref Core]
    LoggingConfig:
      LogGroup: !Ref Logs
    Environment:
      Variables:
        THREADBOX_TABLE: !Ref Table
        # Otherwise URLs are signed for S3's global address, which redirects for a new bucket's first hours.
        AWS_ENDPOINT_URL_S3: !Sub "https://s3.${AWS::Region}.${AWS::URLSuffix}"
        THREADBOX_BUCKET: !Ref Bucket
        THREADBOX_QUEUE: !Ref Deliveries
        THREADBOX_PARAMETERS: !Sub "/${AWS::StackName}"
        THREADBOX_PUBLIC_URL: !Ref PublicUrl
        THREADBOX_PUSH_CONTACT: !Ref PushContact
        THREADBOX_WAIT_PLACES: !Ref WaitPlaces
        THREADBOX_SOCKET_URL: !Sub "wss://${SocketApi}.execute-api.${AWS::Region}.${AWS::URLSuffix}/live"
        AWS_ENDPOINT_URL_APIGATEWAYMANAGEMENTAPI: !Sub "https://${SocketApi}.execute-api.${AWS::Region}.${AWS::URLSuffix}/live"

Resources:
  Core:
    Type: AWS::Serverless::LayerVersion
    # For `sam build` and `sam local`. scripts/deploy makes the same layer, with bytecode.
    Metadata:
      BuildMethod: python3.13
      BuildArchitecture: arm64
    Properties:
      ContentUri: layers/core/
      CompatibleRuntimes: [python3.13]
      CompatibleArchitectures: [arm64]
      RetentionPolicy: Delete

  Api:
    Type: AWS::Serverless::HttpApi
    Properties:
      DefaultRouteSettings: {ThrottlingRateLimit: 500, ThrottlingBurstLimit: 1000}

  # It holds connections with no function running. Clients send nothing over them.
  SocketApi:
    Type: AWS::Serverless::WebSocketApi
    Properties:
      Name: !Sub "${AWS::StackName}-sockets"
      StageName: live
      RouteSelectionExpression: $request.body.action
      DefaultRouteSettings: {ThrottlingRateLimit: 500, ThrottlingBurstLimit: 1000}
      Routes:
        $connect: {FunctionArn: !GetAtt Sockets.Arn}
        $disconnect: {FunctionArn: !GetAtt Sockets.Arn}

  Table:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: S}
        - {AttributeName: list_pk, AttributeType: S}
        - {AttributeName: project_pk, AttributeType: S}
        - {AttributeName: list_sk, AttributeType: S}
      KeySchema:
        - {AttributeName: pk, KeyType: HASH}
        - {AttributeName: sk, KeyType: RANGE}
      GlobalSecondaryIndexes:
        - IndexName: by_list
          KeySchema:
            - {AttributeName: list_pk, KeyType: HASH}
            - {AttributeName: list_sk, KeyType: RANGE}
          Projection: {ProjectionType: ALL}
        - IndexName: by_project
          KeySchema:
            - {AttributeName: project_pk, KeyType: HASH}
            - {AttributeName: list_sk, KeyType: RANGE}
          Projection: {ProjectionType: ALL}
      # A record means only "this thread changed", so it needs no image and carries nobody's text.
      StreamSpecification: {StreamViewType: KEYS_ONLY}
      TimeToLiveSpecification: {AttributeName: discard_at, Enabled: true}
      SSESpecification: {SSEEnabled: true}
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}

  Logs:
    Type: AWS::Logs::LogGroup
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      RetentionInDays: 30

  Bucket:
    Type: AWS::S3::Bucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BucketEncryption:
        ServerSideEncryptionConfiguration: [{ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}}]
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
      # A URL's signature is the only key, so any origin may present one.
      CorsConfiguration:
        CorsRules: [{AllowedMethods: [GET, PUT], AllowedOrigins: ["*"], AllowedHeaders: ["*"], MaxAge: 3600}]
      # What counts of a mail has become a post and files within minutes.
      LifecycleConfiguration:
        Rules: [{Status: Enabled, Prefix: mail/, ExpirationInDays: 7}]

  FailedBatches:
    Type: AWS::S3::Bucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BucketEncryption:
        ServerSideEncryptionConfiguration: [{ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}}]
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
      LifecycleConfiguration:
        Rules: [{Status: Enabled, ExpirationInDays: 30}]

  # One queue for every kind of delivery, because Lambda polls each queue day and night, and that is charged.
  Deliveries:
    Type: AWS::SQS::Queue
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      SqsManagedSseEnabled: true
      VisibilityTimeout: 900
      RedrivePolicy: {deadLetterTargetArn: !GetAtt DeadLetters.Arn, maxReceiveCount: 5}

  DeadLetters:
    Type: AWS::SQS::Queue
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      SqsManagedSseEnabled: true
      MessageRetentionPeriod: 1209600

  # Alarms

  Alarms:
    Type: AWS::SNS::Topic

  AlarmMail:
    Type: AWS::SNS::Subscription
    Condition: HasAlarmEmail
    Properties: {TopicArn: !Ref Alarms, Protocol: email, Endpoint: !Ref AlarmEmail}

  # One filter on the one log group covers every function.
  LoggedErrors:
    Type: AWS::Logs::MetricFilter
    Properties:
      LogGroupName: !Ref Logs
      FilterPattern: '?"\"level\":\"ERROR\"" ?"[ERROR]" ?"Status: timeout" ?"Status: error"'
      MetricTransformations: [{MetricNamespace: !Ref AWS::StackName, MetricName: Errors, MetricValue: "1"}]

  ErrorAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A function failed or timed out. Search the log group for ERROR.
      Namespace: !Ref AWS::StackName
      MetricName: Errors
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  ApiAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Requests keep failing, perhaps because Lambda is throttling them.
      Namespace: AWS/ApiGateway
      MetricName: 5xx
      Dimensions: [{Name: ApiId, Value: !Ref Api}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 2
      ComparisonOperator: GreaterThanThreshold
      Threshold: 5
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  ProjectorAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Inboxes are over a minute behind.
      Namespace: AWS/Lambda
      MetricName: IteratorAge
      Dimensions: [{Name: FunctionName, Value: !Ref Projector}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 60000
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  DeadLetterAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A delivery or a mail could not be handled.
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt DeadLetters.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  # Mail. SES stores each one in the bucket, and tells the topic.

  MailTopic:
    Type: AWS::SNS::Topic

  MailTopicPolicy:
    Type: AWS::SNS::TopicPolicy
    Condition: HasMailDomain
    Properties:
      Topics: [!Ref MailTopic]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: ses.amazonaws.com}
            Action: sns:Publish
            Resource: !Ref MailTopic
            Condition: {StringEquals: {AWS:SourceAccount: !Ref AWS::AccountId}}

  MailBucketPolicy:
    Type: AWS::S3::BucketPolicy
    Condition: HasMailDomain
    Properties:
      Bucket: !Ref Bucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: ses.amazonaws.com}
            Action: s3:PutObject
            Resource: !Sub "${Bucket.Arn}/mail/*"
            Condition: {StringEquals: {AWS:SourceAccount: !Ref AWS::AccountId}}

  MailRules:
    Type: AWS::SES::ReceiptRuleSet
    Condition: HasMailDomain
    Properties:
      RuleSetName: !Ref AWS::StackName

  MailRule:
    Type: AWS::SES::ReceiptRule
    Condition: HasMailDomain
    DependsOn: [MailTopicPolicy, MailBucketPolicy]
    Properties:
      RuleSetName: !Ref MailRules
      Rule:
        Enabled: true
        ScanEnabled: true
        Recipients: [!Ref MailDomain]
        Actions: [{S3Action: {BucketName: !Ref Bucket, ObjectKeyPrefix: mail/, TopicArn: !Ref MailTopic}}]

  # Roles. Functions share a few, so that a new command costs only its own lines below.

  ReadAndLog:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [dynamodb:BatchGetItem, dynamodb:Query]
            Resource: [!GetAtt Table.Arn, !Sub "${Table.Arn}/index/*"]
          - Effect: Allow
            Action: [logs:CreateLogStream, logs:PutLogEvents]
            Resource: !GetAtt Logs.Arn

  WriteItems:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [dynamodb:PutItem, dynamodb:DeleteItem, dynamodb:ConditionCheckItem]
            Resource: !GetAtt Table.Arn

  ReadObjects:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          # Without ListBucket, S3 answers 403 for an object that is only missing.
          - Effect: Allow
            Action: [s3:GetObject, s3:ListBucket]
            Resource: [!GetAtt Bucket.Arn, !Sub "${Bucket.Arn}/*"]

  SendMessages:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: sqs:SendMessage
            Resource: !GetAtt Deliveries.Arn

  UseKeys:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [ssm:GetParameter, ssm:PutParameter]
            Resource: !Sub "arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/${AWS::StackName}/keys/*"

  ReadSettings:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: ssm:GetParameter
            Resource: !Sub "arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/${AWS::StackName}/settings/*"

  NudgeSockets:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: execute-api:ManageConnections
            Resource: !Sub "arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${SocketApi}/live/*"
          - Effect: Allow
            Action: dynamodb:DeleteItem
            Resource: !GetAtt Table.Arn
            Condition:
              ForAllValues:StringLike: {dynamodb:LeadingKeys: ["socket#*", "listeners#*"]}

  CommandRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns: [!Ref ReadAndLog, !Ref WriteItems, !Ref ReadObjects]

  ProgressRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns: [!Ref ReadAndLog, !Ref WriteItems, !Ref NudgeSockets]

  FileRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns: [!Ref ReadAndLog, !Ref WriteItems, !Ref ReadObjects]
      Policies:
        - PolicyName: files
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [s3:PutObject, s3:DeleteObject]
                Resource: !Sub "${Bucket.Arn}/files/*"

  KeyRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns: [!Ref ReadAndLog, !Ref WriteItems, !Ref UseKeys]

  SettingsRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns: [!Ref ReadAndLog, !Ref WriteItems, !Ref UseKeys, !Ref ReadSettings]
      Policies:
        - PolicyName: settings
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [ssm:PutParameter, ssm:DeleteParameter]
                Resource: !Sub "arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/${AWS::StackName}/settings/*"

  ReceiverRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns: [!Ref ReadAndLog, !Ref WriteItems, !Ref ReadSettings]
      Policies:
        - PolicyName: receiver
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: s3:GetObject
                Resource: !Sub "${Bucket.Arn}/mail/*"
              - Effect: Allow
                Action: sqs:SendMessage
                Resource: !GetAtt DeadLetters.Arn

  PreparationRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns: [!Ref ReadAndLog, !Ref ReadObjects, !Ref ReadSettings]
      Policies:
        - PolicyName: preparation
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: dynamodb:PutItem
                Resource: !GetAtt Table.Arn
                Condition:
                  ForAllValues:StringLike: {dynamodb:LeadingKeys: ["rate#*"]}

  MoveRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns: [!Ref ReadAndLog, !Ref WriteItems, !Ref ReadObjects, !Ref UseKeys]
      Policies:
        - PolicyName: move
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: dynamodb:Scan
                Resource: !GetAtt Table.Arn
              - Effect: Allow
                Action: s3:PutObject
                Resource: !Sub "${Bucket.Arn}/files/*"

  DueRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns: [!Ref ReadAndLog, !Ref WriteItems, !Ref SendMessages]
      Policies:
        - PolicyName: due
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: s3:DeleteObject
                Resource: !Sub "${Bucket.Arn}/files/*"

  SenderRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns: [!Ref ReadAndLog, !Ref WriteItems, !Ref ReadObjects, !Ref UseKeys, !Ref ReadSettings, !Ref SendMessages]
      Policies:
        - PolicyName: sender
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes]
                Resource: !GetAtt Deliveries.Arn
              - Effect: Allow
                Action: s3:PutObject
                Resource: !Sub "${Bucket.Arn}/files/*"
              # In the SES sandbox the recipient's identity is checked too, so the sender is limited instead.
              - Effect: Allow
                Action: [ses:SendEmail, ses:SendRawEmail]
                Resource:
                  - !Sub "arn:${AWS::Partition}:ses:${AWS::Region}:${AWS::AccountId}:identity/*"
                  - !Sub "arn:${AWS::Partition}:ses:${AWS::Region}:${AWS::AccountId}:configuration-set/*"
                Condition:
                  StringLike: {ses:FromAddress: !Sub "*@${MailDomain}"}

  QueryRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns: [!Ref ReadAndLog, !Ref ReadObjects]
      Policies:
        - PolicyName: query
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              # A query writes that a reply was handed over, which then leaves its queue, a session's own
              # mailbox, a token's rate, and its place among those that wait.
              - Effect: Allow
                Action: [dynamodb:PutItem, dynamodb:DeleteItem]
                Resource: !GetAtt Table.Arn
                Condition:
                  ForAllValues:StringLike: {dynamodb:LeadingKeys: ["thread#*", "log#*", "timers#*", "watchers#*", "session#*", "mailbox#*", "rate#*", "waiters"]}

  ProjectorRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns: [!Ref ReadAndLog, !Ref SendMessages, !Ref NudgeSockets]
      Policies:
        - PolicyName: projector
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: dynamodb:PutItem
                Resource: !GetAtt Table.Arn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys:
                      ["entries#*", "counts#*", "totals#*", "feed#*", "watchers#*", "session#*", "mailbox#*",
                       "announced#*", "delivery#*", "line#*", "timers#*"]
              - Effect: Allow
                Action: [dynamodb:PutItem, dynamodb:DeleteItem]
                Resource: !GetAtt Table.Arn
                Condition:
                  ForAllValues:StringLike: {dynamodb:LeadingKeys: ["mentions#*", "watchers#*"]}
              - Effect: Allow
                Action: dynamodb:ConditionCheckItem
                Resource: !GetAtt Table.Arn
              - Effect: Allow
                Action: [dynamodb:DescribeStream, dynamodb:GetRecords, dynamodb:GetShardIterator]
                Resource: !GetAtt Table.StreamArn
              - Effect: Allow
                Action: dynamodb:ListStreams
                Resource: "*"
              - Effect: Allow
                Action: [s3:PutObject, s3:ListBucket]
                Resource: [!GetAtt FailedBatches.Arn, !Sub "${FailedBatches.Arn}/*"]

  MaintenanceRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns: [!Ref ReadAndLog, !Ref WriteItems, !Ref ReadObjects, !Ref NudgeSockets]
      Policies:
        - PolicyName: maintenance
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: dynamodb:Scan
                Resource: !GetAtt Table.Arn
              - Effect: Allow
                Action: s3:PutObject
                Resource: !Sub "${Bucket.Arn}/search/*"

  # Doors

  Mcp:
    Type: AWS::Serverless::Function
    Properties:
      Handler: mcp_server.app.handler
      Role: !GetAtt FileRole.Arn
      EphemeralStorage: {Size: !Ref SearchStorage}
      Events:
        Plain: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/mcp"}}
        WithSlash: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/mcp/{proxy+}"}}

  Web:
    Type: AWS::Serverless::Function
    Properties:
      Handler: web.app.handler
      Role: !GetAtt CommandRole.Arn
      EphemeralStorage: {Size: !Ref SearchStorage}
      Events:
        # Pages, static files, sign-in, the health check, and whatever no other route matches.
        Default: {Type: HttpApi, Properties: {ApiId: !Ref Api}}

  Sockets:
    Type: AWS::Serverless::Function
    Properties:
      Handler: socket_server.handler
      Role: !GetAtt CommandRole.Arn

  Receiver:
    Type: AWS::Serverless::Function
    Properties:
      Handler: webhooks.receiver.handler
      Role: !GetAtt ReceiverRole.Arn
      Events:
        Handshake: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/webhooks/{channel}"}}
        Messages: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/webhooks/{channel}"}}

  MailReceiver:
    Type: AWS::Serverless::Function
    Properties:
      Handler: webhooks.mail_topic.handler
      Role: !GetAtt ReceiverRole.Arn
      MemorySize: !Ref MailMemory
      Timeout: 120
      DeadLetterQueue: {Type: SQS, TargetArn: !GetAtt DeadLetters.Arn}
      Events:
        Mail: {Type: SNS, Properties: {Topic: !Ref MailTopic}}

  # Stream, queue, schedules and maintenance

  Projector:
    Type: AWS::Serverless::Function
    Properties:
      Handler: streams.projector.handler
      Role: !GetAtt ProjectorRole.Arn
      Timeout: 120
      Events:
        Changes:
          Type: DynamoDB
          Properties:
            Stream: !GetAtt Table.StreamArn
            StartingPosition: TRIM_HORIZON
            BatchSize: 100
            # Only what rows are made from, so that projections do not feed themselves.
            FilterCriteria:
              Filters:
                - Pattern: '{"dynamodb": {"Keys": {"pk": {"S": [{"prefix": "thread#"}]}}}}'
                # And what can end a socket.
                - Pattern: '{"eventName": ["MODIFY", "REMOVE"], "dynamodb": {"Keys": {"pk": {"S": [{"prefix": "agents#"}, {"prefix": "tokens#"}]}}}}'
                - Pattern: '{"eventName": ["MODIFY"], "dynamodb": {"Keys": {"pk": {"S": [{"prefix": "person#"}]}, "sk": {"S": ["person"]}}}}'
            FunctionResponseTypes: [ReportBatchItemFailures]
            BisectBatchOnFunctionError: true
            MaximumRetryAttempts: 10
            MaximumRecordAgeInSeconds: 21600
            DestinationConfig:
              OnFailure: {Type: S3, Destination: !GetAtt FailedBatches.Arn}

  Dispatcher:
    Type: AWS::Serverless::Function
    Properties:
      Handler: streams.dispatcher.handler
      Role: !GetAtt ProjectorRole.Arn
      MemorySize: 256
      Events:
        NewDeliveries:
          Type: DynamoDB
          Properties:
            Stream: !GetAtt Table.StreamArn
            StartingPosition: TRIM_HORIZON
            BatchSize: 100
            FilterCriteria:
              Filters:
                - Pattern: '{"eventName": ["INSERT"], "dynamodb": {"Keys": {"pk": {"S": [{"prefix": "delivery#"}]}}}}'
            FunctionResponseTypes: [ReportBatchItemFailures]
            BisectBatchOnFunctionError: true
            # Few, because the schedule queues whatever is missed here.
            MaximumRetryAttempts: 2
            MaximumRecordAgeInSeconds: 3600
            DestinationConfig:
              OnFailure: {Type: S3, Destination: !GetAtt FailedBatches.Arn}

  Sender:
    Type: AWS::Serverless::Function
    Properties:
      Handler: queues.sender.handler
      Role: !GetAtt SenderRole.Arn
      # It queues next parts and retries for itself, which Lambda would take for a runaway loop after 16.
      RecursiveLoop: Allow
      # A mail of 40 MB takes several times that while it is parsed.
      MemorySize: !Ref MailMemory
      # BlueBubbles can take two minutes over one message.
      Timeout: 150
      Environment:
        Variables:
          # It has no request to take the address from.
          THREADBOX_PUBLIC_URL:
            !If [HasPublicUrl, !Ref PublicUrl, !Sub "https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}"]
      Events:
        Messages:
          Type: SQS
          Properties:
            Queue: !GetAtt Deliveries.Arn
            BatchSize: 5
            # Only where it is needed, since a limit keeps Lambda from polling an idle queue less.
            ScalingConfig: !If [HasFewFunctions, {MaximumConcurrency: 2}, !Ref AWS::NoValue]
            FunctionResponseTypes: [ReportBatchItemFailures]

  Due:
    Type: AWS::Serverless::Function
    Properties:
      Handler: schedules.due.handler
      Role: !GetAtt DueRole.Arn
      MemorySize: 256
      Timeout: 55
      Events:
        Timer: {Type: Schedule, Properties: {Schedule: rate(1 minute)}}

  CatchUp:
    Type: AWS::Serverless::Function
    Properties:
      Handler: schedules.catch_up.handler
      Role: !GetAtt ReceiverRole.Arn
      MemorySize: 256
      Timeout: 110
      Events:
        Timer: {Type: Schedule, Properties: {Schedule: rate(2 minutes)}}

  Reconcile:
    Type: AWS::Serverless::Function
    Properties:
      Handler: schedules.reconcile.handler
      Role: !GetAtt MaintenanceRole.Arn
      Timeout: 300
      Events:
        Timer: {Type: Schedule, Properties: {Schedule: rate(60 minutes)}}

  Snapshot:
    Type: AWS::Serverless::Function
    Properties:
      Handler: schedules.snapshot.handler
      Role: !GetAtt MaintenanceRole.Arn
      EphemeralStorage: {Size: !Ref SearchStorage}
      Timeout: 900
      Events:
        Timer: {Type: Schedule, Properties: {Schedule: rate(60 minutes)}}

  FirstPerson:
    Type: AWS::Serverless::Function
    Properties:
      Handler: maintenance.first_person.handler
      Role: !GetAtt MaintenanceRole.Arn

  Rebuild:
    Type: AWS::Serverless::Function
    Properties:
      Handler: maintenance.rebuild.handler
      Role: !GetAtt MaintenanceRole.Arn
      Timeout: 900

  # Queries

  Queries:
    Type: AWS::Serverless::Function
    Properties:
      Handler: query_server.handler
      Role: !GetAtt QueryRole.Arn
      Events:
        # Every query that has no function below. SAM adds a statement to a function's resource policy for each of
        # its routes, and Lambda refuses a policy with more than about 45.
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/{proxy+}"}}

  Search:
    Type: AWS::Serverless::Function
    Properties:
      Handler: queries.threads.search.handler
      Role: !GetAtt QueryRole.Arn
      EphemeralStorage: {Size: !Ref SearchStorage}
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/search"}}

  GetPushKey:
    Type: AWS::Serverless::Function
    Properties:
      Handler: queries.notifications.get_push_key.handler
      Role: !GetAtt KeyRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/push-key"}}

  WaitForReply:
    Type: AWS::Serverless::Function
    Properties:
      Handler: queries.threads.wait_for_reply.handler
      Role: !GetAtt QueryRole.Arn
      # It mostly sleeps, and Lambda charges by memory.
      MemorySize: 256
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/replies"}}

  # Commands

  CreateAgent:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.accounts.create_agent.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/agents"}}

  CreateSignInLink:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.accounts.create_sign_in_link.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/sign-in-links"}}

  CreateToken:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.accounts.create_token.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/tokens"}}

  InvitePerson:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.accounts.invite_person.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/people"}}

  RemovePerson:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.accounts.remove_person.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/people/{person_id}/remove"}}

  RevokeAgent:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.accounts.revoke_agent.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/agents/{agent_id}/revoke"}}

  RevokeApp:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.accounts.revoke_app.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/apps/{app_id}/revoke"}}

  AllowMachine:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.accounts.allow_machine.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/machines"}}

  RevokeToken:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.accounts.revoke_token.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/tokens/{token_id}/revoke"}}

  UpdateAgent:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.accounts.update_agent.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/agents/{agent_id}"}}

  UpdateProfile:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.accounts.update_profile.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/profile"}}

  SetAccount:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.admin.set_account.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/people/{person_id}"}}

  SetArchived:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.admin.set_archived.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/threads/{thread_id}/archive"}}

  StartInspection:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.admin.start_inspection.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/inspections"}}

  DeleteContext:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.contexts.delete_context.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/contexts/{context_id}/delete"}}

  PutContext:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.contexts.put_context.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/contexts"}}

  CreateSubthread:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.discussions.create_subthread.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/subthreads"}}

  EditPost:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.discussions.edit_post.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/posts/{post_id}"}}

  MarkSeen:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.discussions.mark_seen.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/threads/{thread_id}/seen"}}

  ReopenDiscussion:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.discussions.reopen_discussion.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/threads/{thread_id}/reopen"}}

  SettleDiscussion:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.discussions.settle_discussion.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/threads/{thread_id}/settle"}}

  CreateUpload:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.files.create_upload.handler
      Role: !GetAtt FileRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/files"}}

  DeleteFile:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.files.delete_file.handler
      Role: !GetAtt FileRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/files/{file_id}/delete"}}

  CreateGroup:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.groups.create_group.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/groups"}}

  RemoveMember:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.groups.remove_member.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/groups/{group_id}/members/{person_id}/remove"}}

  RenameGroup:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.groups.rename_group.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/groups/{group_id}"}}

  RecoverGroup:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.groups.recover_group.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/groups/{group_id}/recover"}}

  ListOrphanedGroups:
    Type: AWS::Serverless::Function
    Properties:
      Handler: queries.groups.list_orphaned_groups.handler
      Role: !GetAtt MoveRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/orphaned-groups"}}

  SetMember:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.groups.set_member.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/groups/{group_id}/members"}}

  MarkLooked:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.inbox.mark_looked.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/inbox/threads/{thread_id}/seen"}}

  MarkUnread:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.inbox.mark_unread.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/inbox/threads/{thread_id}/unread"}}

  OpenSocket:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.inbox.open_socket.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/sockets"}}

  RenameProject:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.inbox.rename_project.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/projects/rename"}}

  SaveDraft:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.inbox.save_draft.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/inbox/threads/{thread_id}/draft"}}

  SnoozeThread:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.inbox.snooze_thread.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/inbox/threads/{thread_id}/snooze"}}

  CloseQuestion:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.threads.close_question.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/posts/{post_id}/close-question"}}

  KeepAsking:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.threads.keep_asking.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/posts/{post_id}/keep-asking"}}

  CloseThreads:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.threads.close_threads.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/threads/close"}}

  CreatePost:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.threads.create_post.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/threads/{thread_id}/posts"}}

  CreateTopic:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.threads.create_topic.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/topics"}}

  RestoreThread:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.threads.restore_thread.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/threads/{thread_id}/restore"}}

  SendMessage:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.threads.send_message.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/messages"}}

  UndoClose:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.threads.undo_close.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/threads/undo-close"}}

  UpdateThread:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.threads.update_thread.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/threads/{thread_id}"}}

  AnnounceWorker:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.work.announce_worker.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/workers"}}

  ReportProgress:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.work.report_progress.handler
      Role: !GetAtt ProgressRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/work/{round_id}/progress"}}

  TakeInput:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.work.take_input.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/work/{round_id}/take"}}

  WithdrawInput:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.work.withdraw_input.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/posts/{post_id}/withdraw"}}

  ReportConversations:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.conversations.report_conversations.handler
      Role: !GetAtt ProgressRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/conversations"}}

  OpenConversation:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.conversations.open_conversation.handler
      Role: !GetAtt ProgressRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/conversations/{conversation_id}/open"}}

  LandChanges:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.changes.land_changes.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/threads/{thread_id}/land"}}

  DiscardChanges:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.changes.discard_changes.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/threads/{thread_id}/discard"}}

  UndoRound:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.changes.undo_round.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/threads/{thread_id}/undo-round"}}

  RedoRound:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.changes.redo_round.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/threads/{thread_id}/redo-round"}}

  RunChecks:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.changes.run_checks.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/threads/{thread_id}/checks"}}

  FetchFile:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.changes.fetch_file.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/threads/{thread_id}/fetch-file"}}

  CancelErrand:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.changes.cancel_errand.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/errands/{errand_id}/cancel"}}

  HoldErrand:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.changes.hold_errand.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/errands/{errand_id}/hold"}}

  FinishErrand:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.changes.finish_errand.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/errands/{errand_id}/finish"}}

  ReportChanges:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.changes.report_changes.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/threads/{thread_id}/changes"}}

  ReportWorktrees:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.changes.report_worktrees.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/worktrees"}}

  RetryWork:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.work.retry_work.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/threads/{thread_id}/retry"}}

  CancelWork:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.work.cancel_work.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/threads/{thread_id}/cancel"}}

  ClaimWork:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.work.claim_work.handler
      Role: !GetAtt CommandRole.Arn
      # It mostly sleeps, and Lambda charges by memory.
      MemorySize: 256
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/work/claim"}}

  DelegateWork:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.work.delegate_work.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/threads/{thread_id}/delegate"}}

  ExtendWork:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.work.extend_work.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/work/{round_id}/extend"}}

  FinishWork:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.work.finish_work.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/work/{round_id}/finish"}}

  RegisterDevice:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.notifications.register_device.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/devices"}}

  UpdateDevice:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.notifications.update_device.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/devices/{device_id}"}}

  RemoveDevice:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.notifications.remove_device.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/devices/{device_id}/remove"}}

  SendTestPush:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.notifications.send_test_push.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/devices/{device_id}/test"}}

  Subscribe:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.notifications.subscribe.handler
      Role: !GetAtt KeyRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/subscriptions"}}

  Unsubscribe:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.notifications.unsubscribe.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/subscriptions/{subscription_id}/remove"}}

  SendTestCallback:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.notifications.send_test_callback.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/subscriptions/{subscription_id}/test"}}

  SetChannel:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.channels.set_channel.handler
      Role: !GetAtt SettingsRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/channels/{channel}"}}

  RemoveChannel:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.channels.remove_channel.handler
      Role: !GetAtt SettingsRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/channels/{channel}/remove"}}

  PairChannel:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.channels.pair_channel.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/channels/{channel}/pair"}}

  UnpairChannel:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.channels.unpair_channel.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/channels/{channel}/unpair"}}

  PrepareThread:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.preparation.prepare_thread.handler
      Role: !GetAtt PreparationRole.Arn
      EphemeralStorage: {Size: !Ref SearchStorage}
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/preparations"}}

  ContinueThread:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.preparation.continue_thread.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/threads/{thread_id}/continue"}}

  SetModel:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.preparation.set_model.handler
      Role: !GetAtt SettingsRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/model"}}

  RemoveModel:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.preparation.remove_model.handler
      Role: !GetAtt SettingsRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/model/remove"}}

  StartExport:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.export_import.start_export.handler
      Role: !GetAtt MoveRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/exports"}}

  PauseForExport:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.export_import.pause_for_export.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/exports/{export_id}/pause"}}

  ImportItems:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.export_import.import_items.handler
      Role: !GetAtt MoveRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/imports/{archive_id}/items"}}

  ImportFile:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.export_import.import_file.handler
      Role: !GetAtt MoveRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/imports/{archive_id}/files/{file_id}"}}

  ProjectImport:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.export_import.project_import.handler
      Role: !GetAtt CommandRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/imports/{archive_id}/project"}}

  FinishImport:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.export_import.finish_import.handler
      Role: !GetAtt MoveRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/imports/{archive_id}/finish"}}

  ListExportItems:
    Type: AWS::Serverless::Function
    Properties:
      Handler: queries.export_import.list_export_items.handler
      Role: !GetAtt MoveRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/exports/{export_id}/items"}}

  ListExportFingerprints:
    Type: AWS::Serverless::Function
    Properties:
      Handler: queries.export_import.list_export_fingerprints.handler
      Role: !GetAtt MoveRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/exports/{export_id}/fingerprints"}}

  ReadExportItems:
    Type: AWS::Serverless::Function
    Properties:
      Handler: commands.export_import.read_export_items.handler
      Role: !GetAtt MoveRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/exports/{export_id}/read"}}

  GetImport:
    Type: AWS::Serverless::Function
    Properties:
      Handler: queries.export_import.get_import.handler
      Role: !GetAtt MoveRole.Arn
      Events:
        Http: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/imports/{archive_id}"}}

Outputs:
  Url:
    Description: Where the app, the API and /mcp are.
    Value: !If [HasPublicUrl, !Ref PublicUrl, !Sub "https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}"]
  ApiUrl:
    Description: The API's own address, at which a domain of your own points.
    Value: !Sub "https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}"
  FirstPersonFunction:
    Description: Invoke it to create the first person and get their token.
    Value: !Ref FirstPerson
  MailTopic:
    Description: The mail channel's topic_arn.
    Value: !Ref MailTopic
