using Rondel;
using UnityEngine;
// UnityEngine has both of these names too.
using Component = Rondel.Component;
using Event = Rondel.Event;

public sealed class FirstFight : MonoBehaviour
{
    public TextAsset units;

    private Library library;
    private World world;
    private Entity knight;
    private Keyword damaged;
    private Parameter amount;

    private void Start()
    {
        library = Library.Load(new LoadOptions { Files = { ["units.json"] = units.bytes } });
        (damaged, amount) = (library.Keyword("damaged"), library.Parameter("damaged.amount"));
        world = new World(library);
        knight = world.Spawn(library.Prefab("knight"));
        foreach (Component component in knight.Components()) Debug.Log($"The knight has {component}");
        knight.Listen(damaged, Show, priority: -1);
    }

    private void FixedUpdate()
    {
        int second = (int)world.Time;
        world.Update(Time.fixedDeltaTime);
        if ((int)world.Time > second) knight.Dispatch(damaged, amount.Is(12));
    }

    private void OnDestroy()
    {
        world?.Dispose();
        library?.Dispose();
    }

    private void Show(Event hit) => Debug.Log($"{name} loses {hit["dealt"]}, and has {hit.Self["Life.health"]} left");
}
