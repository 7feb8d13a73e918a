package io.stormtune.redis;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Holds the direction of imports: once, then sink, then fold, then client. */
class LayoutTest {
  private static final String API = "io.stormtune.redis";
  private static final String INTERNAL = API + ".internal.";

  private static final JavaClasses MODULE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages(API);

  @Test
  void theClientKnowsNothingOfTuplesOrFolding() {
    usesNeitherStormNorAnyOfOursBut("client");
  }

  @Test
  void foldingKnowsOnlyTheClient() {
    usesNeitherStormNorAnyOfOursBut("fold", "client");
  }

  @Test
  void theInternalPackagesFormNoCycle() {
    slices().matching(INTERNAL + "(*)..").should().beFreeOfCycles().check(MODULE);
  }

  @Test
  void internalsDoNotReachBackToTheBoltsOrTheirSettings() {
    noClasses()
        .that()
        .resideInAPackage(INTERNAL + ".")
        .should()
        .dependOnClassesThat()
        .haveNameMatching(API + "\\.Redis(\\w+Bolt|Endpoint|Password).*")
        .check(MODULE);
  }

  private static void usesNeitherStormNorAnyOfOursBut(String... allowed) {
    var forbidden = resideInAPackage("io.stormtune..");
    for (String name : List.of(allowed)) {
      forbidden = forbidden.and(resideOutsideOfPackage(INTERNAL + name));
    }
    noClasses()
        .that()
        .resideInAPackage(INTERNAL + allowed[0])
        .should()
        .dependOnClassesThat(forbidden.or(resideInAPackage("org.apache.storm..")))
        .check(MODULE);
  }
}
