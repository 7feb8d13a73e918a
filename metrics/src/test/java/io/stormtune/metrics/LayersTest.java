package io.stormtune.metrics;

import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.Architectures.LayeredArchitecture;
import java.util.List;
import org.junit.jupiter.api.Test;

class LayersTest {
  private static final String API = "io.stormtune.metrics";
  private static final JavaClasses MODULE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages(API);

  @Test
  void importsPointOneWay() {
    LayeredArchitecture layers =
        layeredArchitecture().consideringOnlyDependenciesInLayers().layer("api").definedBy(API);
    for (String name : List.of("stamp", "meter", "aggregate", "advice", "render")) {
      layers = layers.layer(name).definedBy(API + ".internal." + name);
    }
    layers
        .whereLayer("stamp")
        .mayNotAccessAnyLayer()
        .whereLayer("meter")
        .mayOnlyAccessLayers("stamp")
        .whereLayer("aggregate")
        .mayOnlyAccessLayers("meter", "stamp")
        .whereLayer("advice")
        .mayOnlyAccessLayers("aggregate", "meter")
        .whereLayer("render")
        .mayOnlyAccessLayers("advice", "aggregate", "meter")
        .ensureAllClassesAreContainedInArchitecture()
        .check(MODULE);
  }

  @Test
  void onlyTheTypesOfTheManualArePublicOutsideInternal() {
    assertThat(MODULE.getPackage(API).getClasses())
        .filteredOn(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
        .extracting(JavaClass::getSimpleName)
        .containsExactlyInAnyOrder(
            "QueueDelay", "LatencyStampingBolt", "LatencyStampingSpout", "TuningReport");
  }
}
