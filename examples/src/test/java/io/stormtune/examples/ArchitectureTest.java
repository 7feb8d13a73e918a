package io.stormtune.examples;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.Architectures.LayeredArchitecture;
import io.stormtune.batch.TaskClock;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

/** Holds the table in docs/architecture.md. This module is the one that sees every block. */
class ArchitectureTest {
  private static final List<String> HOSTED =
      List.of("plan", "waiting", "ledger", "routing", "channel", "pacing", "packing");

  /** The package that a layer is, with those under it, by the layers that it may use. */
  private static final Map<String, List<String>> MAY_USE =
      Map.ofEntries(
          entry("plan", List.of()),
          entry("waiting", List.of()),
          entry("ledger", List.of("plan")),
          entry("routing", List.of("ledger", "plan")),
          entry("channel", List.of("ledger", "plan", "waiting")),
          entry("pacing", List.of("routing", "ledger", "plan")),
          entry("packing", List.of("routing", "channel", "ledger", "plan")),
          entry("host", HOSTED),
          entry("topology", with(HOSTED, "host")),
          entry("batch", List.of("ledger", "plan")),
          entry("testing", List.of("batch", "plan")),
          entry("redis", List.of("batch", "ledger", "plan")),
          entry("grouping", List.of("batch", "ledger", "plan")),
          entry("metrics", with(HOSTED, "host")));

  private static final JavaClasses LIBRARY =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.stormtune")
          .that(not(resideInAnyPackage("..examples..", "..testbed..")));

  private static List<String> with(List<String> layers, String another) {
    return Stream.concat(layers.stream(), Stream.of(another)).toList();
  }

  @Test
  void importsPointOneWay() {
    LayeredArchitecture layers = layeredArchitecture().consideringOnlyDependenciesInLayers();
    for (String name : MAY_USE.keySet()) {
      layers =
          layers
              .layer(name)
              .definedBy("io.stormtune." + name + "..", "io.stormtune.internal." + name + "..");
    }
    for (Map.Entry<String, List<String>> rule : MAY_USE.entrySet()) {
      layers =
          rule.getValue().isEmpty()
              ? layers.whereLayer(rule.getKey()).mayNotAccessAnyLayer()
              : layers
                  .whereLayer(rule.getKey())
                  .mayOnlyAccessLayers(rule.getValue().toArray(String[]::new));
    }
    // The clock lies in batch because the manual shows it there, but every task may read it.
    layers
        .ignoreDependency(alwaysTrue(), equivalentTo(TaskClock.class))
        .ensureAllClassesAreContainedInArchitecture()
        .check(LIBRARY);
  }

  @Test
  void onlyTheSinkKnowsRedis() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.stormtune.redis..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("redis.clients..")
        .check(LIBRARY);
  }

  @Test
  void staticFieldsAreFinal() {
    fields().that().areStatic().should().beFinal().check(LIBRARY);
  }

  @Test
  void everyPackageIsNullMarked() {
    assertThat(LIBRARY.stream().map(JavaClass::getPackage).distinct())
        .hasSizeGreaterThan(MAY_USE.size())
        .allMatch(each -> each.isAnnotatedWith(NullMarked.class));
  }
}
