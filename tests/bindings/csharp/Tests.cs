using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Text;

namespace Rondel.Tests
{
    /// <summary>Each public method is a test, and gets a new world. It runs in the folder of units.json.</summary>
    internal sealed partial class BindingTests : IDisposable
    {
        private readonly Library library = Library.Load("units.json");
        private readonly World world;
        private readonly Entity knight, orc;
        private readonly Keyword damaged;
        private readonly Parameter amount, dealt;
        private readonly Field health;

        private BindingTests()
        {
            world = new World(library);
            knight = world.Spawn(library.Prefab("knight"));
            orc = world.Spawn(library.Prefab("orc"));
            damaged = library.Keyword("damaged");
            (amount, dealt) = (library.Parameter("damaged.amount"), library.Parameter("damaged.dealt"));
            health = library.Field("Life.health");
        }

        public void ADispatchGivesItsResults()
        {
            Parameter element = library.Parameter("damaged.element"), source = library.Parameter("damaged.source");
            Outcome hit = knight.Dispatch(damaged, amount.Is(30), element.Is("fire"), source.Is(orc), dealt);
            Equal((23.0, "fire", orc, false), (hit[dealt].Number, hit[element].Text, hit[source].Entity, hit.Stopped));
            Equal((77.0, "077"), (knight[health].Number, $"{knight[health]:000}"));
            Throws<ArgumentException>("list it", () => _ = knight.Dispatch(damaged)[dealt]);
            Throws<InvalidCastException>("Number, not Text", () => _ = hit[dealt].Text);
            Equal(1, orc.Dispatch(damaged, Enumerable.Repeat(amount.Is(1), 40).Append(dealt).ToArray())[dealt].Number);
        }

        public void EveryKindOfValueIsWrittenAndReadBack()
        {
            Entity pedlar = world.Spawn(library.Prefab("pedlar"), library.Field("Life.max").Is(250));
            var values = new Dictionary<string, Value>
            {
                ["label"] = "größe 🎲",
                ["open"] = true,
                ["coins"] = Value.List(3, 4.5),
                ["prices"] = Value.Map(new Dictionary<string, Value> { ["灯"] = 9 }),
            };
            foreach (string name in values.Keys) pedlar[library.Field("Bag." + name)] = values[name];
            Equal("größe 🎲|true|[3, 4.5]|{灯: 9}", string.Join("|", values.Keys.Select(name => pedlar[library.Field("Bag." + name)])));
            Equal(250, pedlar[health].Number);
            Throws<ArgumentException>("NUL", () => pedlar[library.Field("Bag.label")] = "a\0b");
        }

        public void FamiliesStatsAndEffects()
        {
            Entity shield = knight.Child("offHand"), curse = knight.Apply(library.Prefab("curse"), orc);
            Sheet sheet = knight.Explain(library.Field("Armor.reduction"));
            Equal((2.0, 3.5, shield, "multiply"), (sheet.Base, sheet.Value, sheet.Modifiers[0].Holder, sheet.Modifiers[1].Term));
            world.Update(0.5);
            Equal((curse, (double?)1.5, (double?)null), (knight.Effects("debuff").Single(), curse.TimeLeft, knight.TimeLeft));
            shield.Parent = orc;
            Equal((orc, default(Entity), "shield"), (shield.Parent, orc.Parent, shield.PrefabName));
            for (int count = 0; count < 40; count++) orc.SpawnChild(library.Prefab("shield"));
            Equal((41, 44), (orc.Children().Count, world.Entities().Count));

            Component armor = library.Component("Armor");
            orc.AttachFor(1, armor, library.Field("Armor.reduction").Is(4));
            Equal(209, orc[library.Field("Armor.reduction")].Number);
            world.Advance(1);
            knight.Remove(armor);
            Equal((false, false, 1.5), (orc.Has(armor), knight.Has(armor), world.Time));
        }

        public void AListenerSurvivesGarbageCollectionAndIsThenLetGo()
        {
            var heard = new List<double>();
            WeakReference closure = ListenAndForget(heard);
            Collect();
            orc.Dispatch(damaged, amount.Is(5));
            Equal("5", string.Join(",", heard));
            orc.Destroy();
            Collect();
            Equal(false, closure.IsAlive);
        }

        public void AListenerChangesQueuesAndStops()
        {
            Event kept = default;
            using (orc.Listen(damaged, hit => { knight.Queue(damaged, amount.Is(hit[amount])); hit[amount] = 1; kept = hit; }, priority: 1000))
                orc.Dispatch(damaged, amount.Is(17));
            Equal((59.0, 90.0), (orc[health].Number, knight[health].Number));
            Throws<RondelException>("the event has ended", kept.Stop);
            world.WorldEntity.Listen(damaged, hit => hit.Stop(), priority: 1, of: Scope.Any);
            Equal("listener", orc.Dispatch(damaged, amount.Is(17)).StoppedBy);
            Equal((59.0, 90.0), (orc[health].Number, knight[health].Number));
        }

        public void WhatACallbackThrowsComesOutAsItself()
        {
            using (knight.Listen(damaged, _ => orc.Dispatch(damaged, amount.Is(1))))
            using (orc.Listen(damaged, _ => throw new TimeoutException("no mana")))
                Throws<TimeoutException>("no mana", () => knight.Dispatch(damaged, amount.Is(10)));
            Throws<TimeoutException>("enough", () => world.Preview(() => throw new TimeoutException("enough")));
            Throws<TimeoutException>("enough", () => world.Odds(() => throw new TimeoutException("enough")));
            using (orc.Listen(damaged, _ => world.Dispose()))
                Throws<RondelException>("callbacks", () => orc.Dispatch(damaged, amount.Is(1)));
            Equal(1, orc.Dispatch(damaged, amount.Is(1), dealt)[dealt].Number);
        }

        public void ARulesErrorThrowsOrGoesToOnError()
        {
            string heard = "";
            using var shipped = new World(library, onError: message => heard = message);
            Entity twin = shipped.Spawn(library.Prefab("orc"));
            foreach (Entity unit in new[] { orc, twin }) unit.Attach(library.Component("Faulty"));
            Collect();
            Throws<RondelException>("zero", () => orc.Dispatch(damaged, amount.Is(5)));
            twin.Dispatch(damaged, amount.Is(5));
            Equal((true, 55.0), (heard.Contains("zero"), twin[health].Number));
            Throws<ArgumentException>("another world", () => twin.Parent = knight);
        }

        public void WhatIsStaleOrNullThrows()
        {
            Listener listener = knight.Listen(damaged, _ => { });
            orc.Destroy();
            Throws<RondelException>("has been destroyed", () => orc.Dispatch(damaged));
            Throws<RondelException>("is null", () => default(Entity).Destroy());
            Throws<RondelException>("the keyword is null", () => knight.Dispatch(default));
            Throws<RondelException>("did you mean \"knight\"", () => library.Prefab("knigt"));
            try { knight[health] = -1; }
            catch (RondelException refused) { Equal("Life.health must be at least 0, not -1", refused.Message); }
            Equal(100, knight[health].Number);
            Throws<RondelException>("must not be NULL", () => library.Prefab(null));
            Throws<ArgumentNullException>("listener", () => knight.Listen(damaged, null));
            Dispose();
            Throws<ObjectDisposedException>("World", () => _ = knight[health]);
            Throws<ObjectDisposedException>("Library", () => library.Prefab("orc"));
            listener.Dispose();
            Equal(false, knight.IsAlive);
        }

        public void PreviewsLeaveNoMark()
        {
            ulong before = world.Hash();
            Equal(false, world.Preview(() => { orc.Dispatch(damaged, amount.Is(99)); return orc.IsAlive; }));
            IReadOnlyList<Chance> odds = world.Odds(() =>
            {
                knight.Dispatch(library.Keyword("attack"), library.Parameter("attack.target").Is(orc));
                return orc[health].Number;
            });
            Equal((2, 36.0, 0.25, before), (odds.Count, odds[0].Value, odds[0].Probability, world.Hash()));
        }

        public void SavesAndSnapshotsBringTheWorldBack()
        {
            using var snapshot = new Snapshot();
            world.SaveTo(snapshot);
            using var later = new World(library);
            Entity boss = later.Load(world.Save(new Dictionary<string, Entity> { ["boss"] = orc }))["boss"];
            orc.Destroy();
            world.Restore(snapshot);
            Equal((later.Entity(orc.Handle), later.Hash()), (boss, world.Hash()));
            Throws<RondelException>("save:1:", () => world.Load("{"));
        }

        public void ARecordingReplaysToTheSameHash()
        {
            world.StartRecording();
            world.StartTrace();
            knight.Dispatch(damaged, amount.Is(30));
            Equal(true, world.EndTrace().Contains("30 -> 23"));
            var options = new LoadOptions { Files = { ["бой.json"] = Encoding.UTF8.GetBytes(world.EndRecording(out string cut)) } };
            Replay replay = Replay.Run("бой.json", options);
            Equal((true, world.Hash(), (string)null), (replay.Passed, replay.Hash, cut));
        }

        public void AKeptArraySendsTheSameHitAgainAndAllocatesNothing()
        {
            var arguments = new Argument[] { amount.Is(10), dealt };
            double Hit() => knight.Dispatch(damaged, arguments)[dealt].Number;
            Hit();
            long before = GC.GetAllocatedBytesForCurrentThread();
            double sum = Hit() + Hit();
            Equal((0L, 6.0), (GC.GetAllocatedBytesForCurrentThread() - before, sum));
        }

        public void Dispose()
        {
            world.Dispose();
            library.Dispose();
        }

        [MethodImpl(MethodImplOptions.NoInlining)]
        private WeakReference ListenAndForget(List<double> heard)
        {
            Action<Event> listener = hit => heard.Add(hit[dealt].Number);
            orc.Listen(damaged, listener);
            return new WeakReference(listener);
        }
    }
}
