package io.stormtune.internal.plan;

import static io.stormtune.internal.plan.Serialization.requireSerializable;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNoException;

import java.io.Serializable;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class SerializationTest {
  private static final class Client {}

  private static final class Holder implements Serializable {
    Object first;
    Object second;
    transient Client later = new Client();

    Holder(Object first, Object second) {
      this.first = first;
      this.second = second;
    }
  }

  @Test
  void transientFieldsMayHoldAnything() {
    assertThatNoException().isThrownBy(() -> requireSerializable(new Holder("a", 1), "it"));
  }

  @Test
  void namesThePathToTheField() {
    Holder holder = new Holder(List.of(1), new Holder(List.of(new Client()), "fine"));

    assertThatIllegalArgumentException()
        .isThrownBy(() -> requireSerializable(holder, "bolt 'parse'"))
        .withMessageContainingAll("bolt 'parse'", "'second.first'", "$Client", "transient");
  }

  @Test
  void aReferenceBackToTheHolderIsNotBlamed() {
    Holder holder = new Holder(null, new Client());
    holder.first = new Holder(holder, null);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> requireSerializable(holder, "it"))
        .withMessageContaining("field 'second'");
  }

  @Test
  void namesWhatALambdaCaptured() {
    Client client = new Client();
    Supplier<Client> lambda = (Supplier<Client> & Serializable) () -> client;

    assertThatIllegalArgumentException()
        .isThrownBy(() -> requireSerializable(lambda, "the writer"))
        .withMessageContainingAll("the writer", "lambda", "captures", "$Client");
  }

  @Test
  void namesAClassThatIsNotSerializableItself() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> requireSerializable(new Client(), "it"))
        .withMessageEndingWith("$Client does not implement Serializable");
  }
}
