package io.stormtune.examples;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaMethod;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.lang.invoke.SerializedLambda;
import java.util.List;
import org.apache.storm.LocalCluster;
import org.junit.jupiter.api.Test;

/** A real worker has no {@link LocalCluster}, and no test in one can show what that breaks. */
class RunsOnRealWorkersTest {
  /**
   * To deserialize a lambda, Java loads every type in the signatures of the class that holds it.
   */
  @Test
  void noClassWithASerializableLambdaNamesLocalClusterInASignature() {
    List<JavaMethod> methods =
        new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .importPackagesOf(ScoringPipeline.class)
                .stream()
                .filter(type ->
                    type.tryGetMethod("$deserializeLambda$", SerializedLambda.class).isPresent())
                .flatMap(type -> type.getMethods().stream())
                .toList();

    assertThat(methods)
        .isNotEmpty()
        .filteredOn(method -> method.getDescriptor().contains("/LocalCluster;"))
        .as("methods that should use ILocalCluster")
        .isEmpty();
  }
}
