package io.dlt4j.storage;

import java.util.Optional;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProviderChain;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.ContainerCredentialsProvider;
import software.amazon.awssdk.auth.credentials.EnvironmentVariableCredentialsProvider;
import software.amazon.awssdk.auth.credentials.InstanceProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.auth.credentials.SystemPropertyCredentialsProvider;
import software.amazon.awssdk.auth.credentials.WebIdentityTokenFileCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.SdkSystemSetting;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.profiles.ProfileFileSystemSetting;
import software.amazon.awssdk.profiles.ProfileProperty;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** Sets the SDK up as it sets itself up, but for the last resort of each of its chains: the instance metadata service. */
final class S3Clients {
    private S3Clients() {}

    static S3Client open(S3Settings settings) {
        String profile = settings.profile().orElseGet(ProfileFileSystemSetting.AWS_PROFILE::getStringValueOrThrow);
        Optional<String> region = settings.region()
                .or(SdkSystemSetting.AWS_REGION::getStringValue)
                .or(() -> Optional.ofNullable(System.getenv("AWS_DEFAULT_REGION")))
                .or(() -> ProfileFile.defaultProfileFile()
                        .profile(profile)
                        .flatMap(found -> found.property(ProfileProperty.REGION)));
        S3ClientBuilder client = S3Client.builder()
                .defaultsMode(DefaultsMode.LEGACY)
                .overrideConfiguration(overrides -> overrides.defaultProfileName(profile))
                .credentialsProvider(credentials(settings, profile))
                .region(region.map(Region::of).orElse(Region.US_EAST_1))
                .crossRegionAccessEnabled(settings.endpoint().isEmpty());
        // Other services seldom have a host name for each bucket, or take the SDK's trailing checksums.
        settings.endpoint()
                .ifPresent(endpoint -> client.endpointOverride(endpoint)
                        .forcePathStyle(true)
                        .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED));
        return client.build();
    }

    private static AwsCredentialsProvider credentials(S3Settings settings, String profile) {
        S3Settings.Credentials given = settings.credentials().orElse(null);
        if (given instanceof S3Settings.AccessKey key) {
            return StaticCredentialsProvider.create(key.sessionToken()
                    .<AwsCredentials>map(token ->
                            AwsSessionCredentials.create(key.id(), key.secret().reveal(), token.reveal()))
                    .orElseGet(() ->
                            AwsBasicCredentials.create(key.id(), key.secret().reveal())));
        } else if (given instanceof S3Settings.InstanceRole) {
            return InstanceProfileCredentialsProvider.create();
        } else if (given instanceof S3Settings.Anonymous) {
            return AnonymousCredentialsProvider.create();
        } else if (settings.profile().isPresent()) {
            return AwsCredentialsProviderChain.of(ProfileCredentialsProvider.create(profile));
        }
        return AwsCredentialsProviderChain.of(
                SystemPropertyCredentialsProvider.create(),
                EnvironmentVariableCredentialsProvider.create(),
                WebIdentityTokenFileCredentialsProvider.create(),
                ProfileCredentialsProvider.create(profile),
                ContainerCredentialsProvider.create());
    }
}
