package dev.darban.e2e;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class LayersTest {
    private static final JavaClasses CORE = new ClassFileImporter().importPackages("dev.darban.core");

    @Test
    void coreTakesItsTimeFromTheClockThatItIsGiven() {
        noClasses().should().callMethod(Instant.class, "now").check(CORE);
    }

    @Test
    void noPackagesFormACycle() {
        slices().matching("dev.darban.core.(*)..").should().beFreeOfCycles().check(CORE);
    }

    @Test
    void noFeatureReachesForTheWiringOrForAnotherFeaturesSettings() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.darban.core")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.darban.core")
                .check(CORE);
    }

    @Test
    void onlyTheTablePackageSpeaksDynamoDb() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..table")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("..dynamodb.model..")
                .check(CORE);
    }
}
