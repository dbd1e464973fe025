package dev.weir;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The layering that docs/architecture.md describes. */
class LayeringTest {

    private static final JavaClasses CODE =
            new ClassFileImporter()
                    .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
                    .importPackages("dev.weir");

    @Test
    void coreIsPlainJava() {
        noClasses()
                .that()
                .resideInAPackage("dev.weir.core..")
                .should()
                .dependOnClassesThat()
                .resideOutsideOfPackages("dev.weir.core..", "java..", "org.jspecify..")
                .check(CODE);
    }

    @Test
    void operatorsKnowNothingOfYamlConnectorsOrTheTerminal() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.weir.runtime..", "dev.weir.wire", "dev.weir.format..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "dev.weir.jobfile",
                        "dev.weir.connector..",
                        "dev.weir.cli",
                        "org.apache.kafka..",
                        "java.sql")
                .check(CODE);
    }

    @Test
    void eachLibraryStaysInItsPackage() {
        Map.of(
                        "org.snakeyaml..",
                        "dev.weir.jobfile",
                        "picocli..",
                        "dev.weir.cli",
                        "com.fasterxml..",
                        "dev.weir.format.json",
                        "org.apache.kafka..",
                        "dev.weir.connector.kafka")
                .forEach(
                        (library, home) ->
                                noClasses()
                                        .that()
                                        .resideOutsideOfPackages(home, "dev.weir.testkit")
                                        .should()
                                        .dependOnClassesThat()
                                        .resideInAPackage(library)
                                        .check(CODE));
    }

    @Test
    void onlyExpressionsAndSqlScriptsNeedThePlanner() {
        noClasses()
                .that()
                .resideOutsideOfPackages(
                        "dev.weir.table..", "dev.weir.steps.expression", "dev.weir.udf")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.flink.table..")
                .check(CODE);
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("dev.weir.(**)").should().beFreeOfCycles().check(CODE);
    }
}
