package io.stormtune.internal.packing;

import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoMoreInteractions;
import static org.mockito.Mockito.when;

import java.util.ArrayList;
import java.util.List;
import org.apache.storm.hooks.ITaskHook;
import org.apache.storm.hooks.info.EmitInfo;
import org.apache.storm.task.TopologyContext;
import org.junit.jupiter.api.Test;

class TaskHooksTest {
  @Test
  void aHookThatIsAddedJustBeforeAParcelLeavesSeesOnlyTheUsersEmits() {
    List<ITaskHook> hooks = new ArrayList<>();
    TopologyContext context = mock(TopologyContext.class);
    when(context.getHooks()).thenReturn(hooks);
    Transport storms = mock(Transport.class);
    doAnswer(
            _ -> {
              new EmitInfo(List.of(), Packing.PARCELS, 1, List.of(2)).applyOn(context);
              return null;
            })
        .when(storms)
        .sendParcel(any(), any());
    Transport transport = new TaskHooks(context).hide(storms);
    ITaskHook hook = mock(ITaskHook.class);
    EmitInfo users = new EmitInfo(List.of(), "default", 1, List.of(2));

    hooks.add(hook);
    transport.sendParcel(List.of(), null);
    users.applyOn(context);

    verify(hook).emit(users);
    verifyNoMoreInteractions(hook);
  }
}
