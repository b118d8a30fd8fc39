using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;

namespace Rondel.Tests
{
    internal sealed partial class BindingTests
    {
        public void ALibraryListsWhatItHas()
        {
            Equal("poison shield knight orc pedlar curse", string.Join(" ", library.Prefabs()));
            Equal("Bag.label Bag.open Bag.coins Bag.prices", string.Join(" ", library.Fields(library.Components().Single(one => one.Name == "Bag"))));
            Equal("shout.words", library.Parameters(library.Keywords().Single(one => one.Name == "shout"))[0].Name);
            Equal("Attack DestroyOnDeath Life", string.Join(" ", orc.Components()));
            Declaration reduction = library.Declaration(library.Field("Armor.reduction"));
            Equal((0.0, 0.0, "Taken off each hit."), (reduction.Default.Number, reduction.Min, reduction.Doc));
            Entity yeti = world.Spawn(library.Prefab("orc"), library.Field("Resistance.factors.ice").Is(0.5));
            Equal((0.5, ValueKind.Null), (yeti["Resistance.factors.ice"].Number, yeti["Resistance.factors.fire"].Kind));
        }

        public void AHitAndAFramesReadingMakeNoGarbage()
        {
            Parameter element = library.Parameter("damaged.element"), source = library.Parameter("damaged.source");
            Component life = library.Component("Life");
            var (entities, values, sum) = (new List<Entity>(), new List<Value>(), 0.0);
            for (int count = 0; count < 40; count++) orc.SpawnChild(library.Prefab("pedlar"));
            world.WorldEntity.Listen(damaged, hit => sum += hit[dealt].Number + hit.Subject.PrefabName.Length, of: Scope.Any);
            Equal(0, GarbageOf(() => sum += knight.Dispatch(damaged, amount.Is(7.01), element.Is("fire"), source.Is(orc), dealt)[dealt].Number));
            Equal(0, GarbageOf(() =>
            {
                world.Update(0.01);
                world.EntitiesWith(life, entities);
                world.ReadAll(health, entities, values);
                foreach (Entity unit in world.Entities())
                {
                    foreach (Entity child in unit.Children()) sum += child.PrefabName.Length + child.Effects("debuff").Count;
                }
                sum += knight[health].Number;
            }));
            Equal((42, orc, 60.0), (entities.Count, entities[1], values[1].Number));
            // This shows that the measure works.
            Equal(true, GarbageOf(() => entities = new List<Entity>(4)) > 0);
        }

        public static void AReloadKeepsIdsAndListeners()
        {
            var options = new LoadOptions { Files = { ["a.json"] = Bytes("{'prefabs': {'orc': {'components': {'Life': {'max': 60}}}}}") } };
            using Library own = Library.Load(options);
            using var stage = new World(own);
            (Prefab prefab, Keyword hit, Parameter points, int heard) = (own.Prefab("orc"), own.Keyword("damaged"), own.Parameter("damaged.amount"), 0);
            Entity unit = stage.Spawn(prefab);
            unit.Listen(hit, _ => heard++);

            options.Files["a.json"] = Bytes("{'prefabs': {'orc':\n {'components': {'Lfie': {}}}}}");
            Diagnostic mistake = Throws<RondelException>("did you mean", own.Reload).Diagnostics.Single();
            Equal(("a.json", 2, 18, Severity.Error), (mistake.File, mistake.Line, mistake.Column, mistake.Severity));
            options.Files["a.json"] = Bytes("{'prefabs': {'imp': {}, 'orc': {'components': {'Life': {'max': 90}}}}}");
            own.Reload();
            stage.Refresh();
            unit.Dispatch(hit, points.Is(6));
            Equal((84.0, 90.0, 1), (unit["Life.health"].Number, stage.Spawn(prefab)["Life.max"].Number, heard));
            Throws<RondelException>("", () => Library.Load(new LoadOptions { Files = { ["notes.txt"] = Bytes("") } }));
        }

        public void ARestoreTellsWhoCameAndWent()
        {
            Turnover told = null;
            using var snapshot = new Snapshot();
            world.OnTurnover(turnover => told = turnover);
            world.SaveTo(snapshot);
            Entity twin = world.Copy(orc);
            orc.Destroy();
            world.Restore(snapshot);
            Equal((twin.Handle, orc), (told.Went.Single(), told.Came.Single()));
            Equal(7, world.LoadEntity(knight.Save())["Armor.reduction"].Number);
        }

        public void AMirrorGetsWhatItsPublisherSees()
        {
            using var client = new World(library);
            using var publisher = new Publisher(world, unit => unit != knight, damaged);
            using var mirror = new Mirror(client);
            var cues = new List<Cue>();
            mirror.Cue(damaged, cues.Add);
            publisher.Acknowledge(mirror.Apply(publisher.Packet()));
            orc.Dispatch(damaged, amount.Is(5));
            mirror.Apply(publisher.Packet());
            Equal((55.0, false, 5.0), (cues.Single().Subject[health].Number, client.Entity(knight.Handle).IsAlive, cues[0][dealt].Number));
            Throws<RondelException>("packet", () => mirror.Apply(new byte[3]));
            client.Dispose();
            Throws<ObjectDisposedException>("Mirror", () => mirror.Apply(publisher.Packet()));
        }

        public void AMatchTakesBackTheCueOfAWrongGuess()
        {
            var cues = new List<double>();
            using var match = new Rollback<int>(world, (_, inputs) => orc.Dispatch(damaged, amount.Is(1 + inputs[1])));
            match.Cue(damaged, cue => cues.Add(cue["amount"].Number * (cue.Cancelled ? -1 : 1)));
            match.Give(0, 0, 0);
            match.Advance();
            match.Give(1, 0, 8);
            match.CatchUp();
            Equal(("1 -1 9", 1, world.Hash()), (string.Join(" ", cues), match.Confirmed, match.Hash(0)));
        }

        public void TheInspectorStartsAndEnds()
        {
            Equal(true, world.StartInspector().StartsWith("http://127.0.0.1:", StringComparison.Ordinal) && world.PollInspector());
            world.EndInspector();
            Throws<RondelException>("no inspector", () => world.PollInspector());
        }

        public static void UnitysSamplePlays()
        {
            string units = Environment.GetEnvironmentVariable("RONDEL_UNITY_PACKAGE") + "/Samples~/FirstFight/units.json";
            var sample = new FirstFight { units = new UnityEngine.TextAsset { bytes = File.ReadAllBytes(units) } };
            foreach (string message in new[] { "Start", "FixedUpdate", "FixedUpdate", "OnDestroy" })
                typeof(FirstFight).GetMethod(message, BindingFlags.NonPublic | BindingFlags.Instance).Invoke(sample, null);
            Equal("knight loses 10, and has 90 left", UnityEngine.Debug.Lines[^1]);
        }

#if NET
        public static void ACollectibleContextUnloadsAfterEveryKindOfCallback()
        {
            WeakReference context = TestAndUnload();
            for (int tries = 0; tries < 20 && context.IsAlive; tries++) Collect();
            Equal(false, context.IsAlive);
        }

        [System.Runtime.CompilerServices.MethodImpl(System.Runtime.CompilerServices.MethodImplOptions.NoInlining)]
        private static WeakReference TestAndUnload()
        {
            var context = new System.Runtime.Loader.AssemblyLoadContext("game", isCollectible: true);
            Assembly binding = context.LoadFromAssemblyPath(typeof(World).Assembly.Location);
            Assembly tests = context.LoadFromAssemblyPath(typeof(BindingTests).Assembly.Location);
            Equal(0, tests.EntryPoint.Invoke(null, new object[] { new[] { nameof(ACollectibleContextUnloadsAfterEveryKindOfCallback) } }));
            Equal(binding, tests.GetType(typeof(Ward).FullName).GetInterfaces()[0].Assembly);
            context.Unload();
            return new WeakReference(context);
        }
#endif
    }
}
